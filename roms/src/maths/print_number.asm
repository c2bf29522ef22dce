; Writing a number in decimal, to eight significant digits.

m_text		equ MEMBOT		; up to 14 characters
m_digits_end	equ MEMBOT+24		; up to 10 digits lie before it

; Pops a number and prints it.
		PINNED print_number, 15DBh
		call format_number
print_next:	ld a,(de)
		rst 10h
		inc de
		dec c
		jr nz,print_next
		ret

; Pops a number and spells it in the calculator's memories: BC characters at DE.
		PIECE format_number
		call top
		jr nz,format_nonzero
		LONG_DELAY 2500
		ld (STKEND),hl
		ld hl,m_text
		jr format_last_digit
format_nonzero:	rl c
		push af
		call decimal_digits
		pop af
		ld hl,m_text
		jr nc,format_unsigned
		ld (hl),m_minus
		inc hl
format_unsigned:
		ld a,c
		add a,4
		cp 4+13+1
		jr nc,format_scientific
		call lay_out_digits
		jr format_done

format_scientific:
		push bc
		ld c,1
		call lay_out_digits
		pop bc
		ld (hl),m_letter_e
		inc hl
		ld (hl),m_plus
		ld a,c
		dec a
		jp p,format_power
		inc (hl)		; to a minus
		neg
format_power:	inc hl
		ld (hl),m_digit_0
		cp 10
		jr c,format_last_digit
format_tens:	inc (hl)
		sub 10
		cp 10
		jr nc,format_tens
		inc hl
format_last_digit:
		call put_digit
format_done:	ld de,m_text
		ld a,l
		sub e
		ld c,a
		ld b,0
		ret

; Pops a number other than 0, with exponent A. Its size is 0.ddd * 10^C, where
; the B digits at DE are rounded to eight and stripped of final zeros.
		PIECE decimal_digits
		ld b,a
		ld a,47			; A = 8 - INT ((B - 128.5) * log10 2)
		ld hl,44600
		ld de,-19728
digits_estimate:
		add hl,de
		adc a,-1
		djnz digits_estimate
		push af
		LONG_DELAY 60000
		bit 7,a
		jr z,digits_scale
		neg
digits_scale:	call scale		; to a whole number of 8 to 10 digits
		rst 28h
		db c_abs, c_half, c_add, c_trunc, c_end
		pop af
		neg
		ld c,a
		ld de,m_digits_end
		xor a
		ld (de),a
digits_next:	push bc
		push de
		rst 28h
		db c_ten, c_store+1, c_drop, c_dup, c_recall+1, c_div, c_trunc, c_store+0
		db c_recall+1, c_mul, c_sub, c_recall+0, c_swap, c_end	; c_mod needs more room
		call fp_to_a
		pop de
		pop bc
		dec de
		ld (de),a
		inc c
		ld a,(hl)
		and a
		jr nz,digits_next
		ld (STKEND),hl
		ld hl,8
		ld b,l
		add hl,de
		ld a,4
		cp (hl)
digits_round:	dec hl
		ld a,(hl)
		adc a,0
		ld (hl),a
		cp 10
		ccf
		jr c,digits_strip
		and a
		ret nz
digits_strip:	djnz digits_round
		ld (hl),1		; they were all nines
		inc b
		inc c
		ret

; Writes at HL the B digits at DE, with the point after C of them. C may be
; negative or more than B.
		PIECE lay_out_digits
		ld a,c
		and a
		call z,put_digit	; 0.5, but .05
lay_out_whole:	dec c
		jp m,lay_out_fraction
		xor a
		cp b
		jr z,lay_out_pad
		ld a,(de)
		inc de
		dec b
lay_out_pad:	call put_digit
		jr lay_out_whole
lay_out_fraction:
		inc b
		dec b
		ret z
		ld (hl),m_point
		inc hl
lay_out_zeros:	xor a
		inc c
		jr z,lay_out_rest
		call put_digit
		jr lay_out_zeros
lay_out_rest:	ld a,(de)
		inc de
		call put_digit
		djnz lay_out_rest
		ret

put_digit:	add a,m_digit_0
		ld (hl),a
		inc hl
		ret
