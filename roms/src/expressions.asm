; Expressions. Operators wait on the machine stack, two bytes each, until one of
; no higher priority follows; values go on the calculator stack.
;
; A waiting operator is its priority (high byte) and its calculator code (low
; byte), with these two bits added to the code.
TAKES_STRING	equ 6
GIVES_STRING	equ 7

NOT_PRIORITY	equ 40h
NEGATE_PRIORITY	equ 90h
FUNCTION_PRIORITY equ 0F0h
FUNCTION_CODES	equ 0ABh		; a function's keyword less its calculator code

; Reads the expression at CH_ADD, and when running leaves its value on the
; calculator stack. NUMERIC gives its type, and A the character after it.
		PINNED scan, 0F55h
		ld b,0			; below every operator
		rst 18h
		jr begin_operand
hold_operator:	rst 20h
begin_operand:	push bc
		ld bc,NEGATE_PRIORITY*256+c_neg
		cp MINUS
		jr z,hold_operator
		cp T_CODE
		jr c,operand
		sub FUNCTION_CODES
		ld c,a
		ld b,NOT_PRIORITY
		cp T_NOT-FUNCTION_CODES
		jr z,hold_operator
		jr nc,bad_operand
		ld b,FUNCTION_PRIORITY
		cp T_SIN-FUNCTION_CODES
		jr nc,takes_number
		set TAKES_STRING,c	; CODE, VAL, LEN
takes_number:	cp T_STR-FUNCTION_CODES
		jr c,hold_operator
		set GIVES_STRING,c	; STR$, CHR$
		jr hold_operator
bad_operand:	REPORT 12

operand:	cp OPEN
		jr nz,simple_operand
		rst 20h
		call scan
		call expect_close
		jr after_operand
simple_operand:	call read_value
after_operand:	bit NUMERIC,(iy+oFLAGS)
		call z,read_slices
		rst 18h
		ld bc,0			; anything but an operator ends the expression
		sub GREATER
		cp SLASH+1-GREATER
		jr c,binary_operator
		sub T_POWER-GREATER
		cp T_UNEQUAL+1-T_POWER
		jr nc,apply_waiting
		add a,SLASH+1-GREATER
binary_operator:
		ld c,a
		ld hl,operator_table
		add hl,bc
		ld a,(hl)
		and 0Fh
		ld c,a
		xor (hl)
		ld b,a
apply_waiting:	pop de
		ld a,d
		cp b
		jr c,new_operator
		and a
		jp z,get_char
		ld a,(FLAGS)
		xor e
		and 1<<NUMERIC
		jr z,bad_operand
		push bc
		push de
		BRIEF_DELAY 530
		ld a,e
		and 3Fh
		call is_running
		call nz,calc_one
		pop de
		pop bc
		call numeric_type
		bit GIVES_STRING,e
		call nz,string_type
		jr apply_waiting

new_operator:	push de
		bit NUMERIC,(iy+oFLAGS)
		jr nz,hold_binary
		ld a,c			; after a string, codes 8 to 15 have twins 8 higher
		add a,8+(1<<TAKES_STRING)
		ld c,10h+(1<<GIVES_STRING)
		cp 10h+(1<<TAKES_STRING)
		jr c,bad_operand
		jr z,hold_binary	; AND
		ld c,a
		cp 17h+(1<<TAKES_STRING)
		jr nz,hold_binary	; a comparison
		set GIVES_STRING,c	; +
hold_binary:	jp hold_operator

; Priority in the high four bits, calculator code in the low four.
		PIECE operator_table
		db 5Ch,5Dh,5Eh		; > < =
		db 6Fh,63h,84h,85h	; + - * /
		db 0A6h,27h,38h		; ** OR AND
		db 59h,5Ah,5Bh		; <= >= <>

		PIECE numeric_type
		set NUMERIC,(iy+oFLAGS)
		ret

		PIECE string_type
		res NUMERIC,(iy+oFLAGS)
		ret

; Reads a literal, variable, RND, PI or INKEY$, which starts with A at HL.
		PIECE read_value
		call numeric_type
		cp QUOTE
		jp z,string_literal
		cp POINT
		jr c,variable_value	; which refuses it
		cp _A
		jp c,number_literal
		sub T_RND
		cp 3
		jr nc,variable_value
		ld b,a
		rst 20h
		djnz number_source
		call string_type
		call when_running
		call scan_keyboard
		call decode_scan
		ex de,hl
		ld bc,0
		rl c
		jp push_string
number_source:	call when_running
		djnz random_number
		jp push_pi
random_number:	jp push_rnd

variable_value:	call find_variable
		jp c,report_no_variable
		call read_subscripts
		bit NUMERIC,(iy+oFLAGS)
		ret z
		call when_running
		jp push_number

		PIECE string_literal
		call string_type
		ld d,h
		ld e,l
		inc de
		ld bc,-1
seek_quote:	inc bc
		inc hl
		ld a,(hl)
		ld (CH_ADD),hl
		cp NEWLINE
		jp z,report_syntax
		cp QUOTE
		jr nz,seek_quote
		rst 20h
		call when_running
		jp push_string

; The check stores a literal's value after its digits, and running reads only that.
		PIECE number_literal
		call is_running
		jr z,hide_number
seek_hidden:	rst 20h
		cp HIDDEN_NUMBER
		jr nz,seek_hidden
		inc hl
		call push_number
		jr after_hidden
hide_number:	call read_literal
		rst 18h
		ld bc,6
		call make_room
		ld (hl),HIDDEN_NUMBER
		inc hl
		call pop_number
after_hidden:	dec hl
		jp char_after_hl

; For VAL: checks and then evaluates the numeric expression at DE, which is in
; the workspace and ends with a NEWLINE.
		PIECE eval_text
		ld hl,(CH_ADD)
		push hl
		push de
		ld (CH_ADD),de
		res RUNNING,(iy+oFLAGS)
		call scan_number
		cp NEWLINE
		jp nz,report_syntax
		set RUNNING,(iy+oFLAGS)
		pop hl
		ld (CH_ADD),hl
		call scan
		pop hl
		ld (CH_ADD),hl
		ret
