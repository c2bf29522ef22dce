; The calculator's codes. Programs put them after RST 28, so the numbers are
; fixed. A jump is followed by `db target-$`.

c_jump_true	equ 00h		; pops a number; jumps unless it is 0
c_swap		equ 01h
c_drop		equ 02h
c_sub		equ 03h
c_mul		equ 04h
c_div		equ 05h
c_power		equ 06h
c_or		equ 07h
c_and		equ 08h
c_le		equ 09h		; from here to c_add, 8 more is for strings
c_ge		equ 0Ah
c_ne		equ 0Bh
c_gt		equ 0Ch
c_lt		equ 0Dh
c_eq		equ 0Eh
c_add		equ 0Fh
c_neg		equ 18h
c_sin		equ 1Ch		; 19h to 2Ch are the functions, in token order
c_cos		equ 1Dh
c_asn		equ 1Fh
c_atn		equ 21h
c_ln		equ 22h
c_exp		equ 23h
c_int		equ 24h
c_sqr		equ 25h
c_sgn		equ 26h
c_abs		equ 27h
c_not		equ 2Ch
c_dup		equ 2Dh
c_mod		equ 2Eh		; n m -> remainder quotient
c_jump		equ 2Fh
c_literal	equ 30h		; followed by a packed number: see op_literal
c_lt0		equ 32h
c_gt0		equ 33h
c_end		equ 34h
c_trunc		equ 36h
c_return	equ 39h		; c_end, then RET; this and the next three are ours alone
c_double	equ 3Ah
c_square	equ 3Bh
c_stretch	equ 3Ch		; x -> 2x - 1
c_series	equ 80h		; + the number of packed coefficients that follow
c_zero		equ 0A0h
c_one		equ 0A1h
c_half		equ 0A2h
c_half_pi	equ 0A3h
c_ten		equ 0A4h
c_ten_million	equ 0A5h	; ours alone
c_store		equ 0C0h	; + a memory's number; the value stays on the stack
c_recall	equ 0E0h	; + a memory's number

; Programs take their pace from the arithmetic, so where ours is quicker than
; the Sinclair ROM's it marks time. Both macros change B.
BRIEF_DELAY	macro t_states
		ld b,(t_states)/13
		djnz $
		endm

LONG_DELAY	macro t_states
		ld b,(t_states)/500
		call mark_time
		endm
