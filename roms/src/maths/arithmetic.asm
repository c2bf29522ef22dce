; The four operations, rounded as the Sinclair ROM rounds them.
;
; While one runs, the left mantissa (and then the result) is in HL and the right
; in DE, with the high words in one register bank and the low words in the
; other. The high bank's BC holds the result's exponent plus 128, with its sign
; in bit 15. The caller's HL' waits on the machine stack.

		PIECE op_sub
		jp z,op_drop
		call op_neg
op_add:		call op_drop
		ex de,hl
		cp (hl)
		ex de,hl
		call c,swap_entries	; the larger exponent goes on the left
		ld a,(de)
		neg
		jr z,add_nothing
		add a,(hl)
		cp 33
		ret nc			; too small to reach even the rounding
		exx
		ld b,a
		exx
		ld a,128-1		; carry is set
		call unpack_operands
		and 80h
		push af

; Line the right mantissa up, rounding a tie towards plus infinity. A counts the
; ones shifted out before the last, and starts above 0 for a positive number.
		xor 80h
		exx
		inc b
		jr align_test
align:		adc a,0
		exx
		srl d
		rr e
		exx
		rr d
		rr e
align_test:	djnz align
		jr nc,aligned
		add a,0FFh
aligned:	ld a,0			; the guard byte
		exx
		bit 7,b
		exx
		jr nz,signs_differ
		adc hl,de
		exx
		adc hl,de
		jr nc,sum_ready
		rr h
		rr l
		exx
		rr h
		rr l
		exx
		rra
		inc bc
		jr sum_ready

signs_differ:	call subtract_mantissas
		jr nc,sum_ready
		res 7,b			; the right one was larger after all
		and a
		ex de,hl
		sbc hl,hl
		exx
		ex de,hl
		sbc hl,hl
		call subtract_mantissas

; So far the sign is relative to the right operand's.
sum_ready:	pop de
		bit 7,d
		jr z,sum_signed
		ld a,b
		xor d
		ld b,a
		xor a			; a negative tie rounds towards zero
sum_signed:	jp normalise

add_nothing:	BRIEF_DELAY 750
		ret

		PIECE op_mul
		call op_drop
		ret z
		ld a,(de)
		and a
		jp z,put_carry
		call unpack_operands
		push bc
		push hl			; the multiplier, in the opposite banks' BC,
		exx			; shifts out as the product shifts in
		pop bc
		push hl
		sbc hl,hl
		exx
		pop bc
		sbc hl,hl
		ld a,33
multiply_bit:	jr nc,multiply_shift
		exx
		add hl,de
		exx
		adc hl,de
multiply_shift:	rr h
		rr l
		exx
		rr h
		rr l
		rr b
		rr c
		exx
		rr b
		rr c
		dec a
		jr nz,multiply_bit
		exx
		ld a,b
		jp normalise_product

; Only 33 quotient bits are found. When the first is 0 none is left to round by,
; which is why .5 is read as a little under a half.
		PIECE op_div
		call op_drop
		ld a,(de)
		neg
		jp z,too_big
		inc (hl)
		dec (hl)
		ret z
		call unpack_operands
		push bc
		ld a,33
		exx
		jr divide_try
divide_bit:	exx
		rl c
		rl b
		exx
		rl c
		rl b
		exx
		add hl,hl
		exx
		adc hl,hl
		exx
		jr nc,divide_try
		ccf			; a 33-bit remainder always has room
		call subtract_mantissas
		and a
		jr divide_next
divide_try:	sbc hl,de
		exx
		sbc hl,de
		jr nc,divide_next
		exx
		add hl,de
		exx
		adc hl,de
divide_next:	ccf
		dec a
		jr nz,divide_bit
		rra
		ld h,b
		ld l,c
		exx
		ld h,b
		ld l,c
		jp normalise_product

; Takes a borrow in; starts in the low bank and ends in the high.
		PIECE subtract_mantissas
		sbc hl,de
		exx
		sbc hl,de
		ret

; Pops the left operand (at HL), saves HL' and loads both mantissas, ending in
; the high bank with carry clear. BC = the left exponent + A + carry, with bit 15
; set if the signs differ; bit 7 of A = the right operand's sign.
		PIECE unpack_operands
		adc a,(hl)
		ld c,a
		ld b,0
		rl b
		ld (STKEND),hl
		exx
		ex (sp),hl
		push hl
		exx
		inc hl
		inc de
		ld a,(de)
		xor (hl)
		and 80h
		or b
		ld b,a
		ld a,(de)
		call load_mantissa
		push de
		inc hl
		inc hl
		call load_mantissa
		pop hl
		ret

; DE in both banks = the mantissa at HL. The low bank's old DE goes to its HL.
load_mantissa:	ld d,(hl)
		set 7,d
		inc hl
		ld e,(hl)
		inc hl
		push de
		ld d,(hl)
		inc hl
		ld e,(hl)
		push de
		exx
		ex de,hl
		pop de
		exx
		pop de
		ret

; The same as normalise, from the low bank and with BC on the machine stack.
		PIECE normalise_product
		exx
		pop bc

; Normalises the result, rounds it by the guard byte A, pushes it and restores
; HL'. Starts in the high bank; returns as `top` does.
normalise:	ld d,33
normalise_bit:	bit 7,h
		jr nz,round
		add a,a
		exx
		adc hl,hl
		exx
		adc hl,hl
		dec bc
		dec d
		jr nz,normalise_bit
		ld b,d			; no bits at all: let it underflow
		ld c,d
round:		add a,a
		exx
		ld de,0
		adc hl,de
		ex (sp),hl
		exx
		ld de,0
		adc hl,de
		jr nc,rounded
		inc bc
rounded:	ex de,hl
		ld a,c
		sub 128
		ld l,a
		ld a,b
		sbc a,0
		add a,a			; carry = the sign, A = 0 if in range
		pop bc
		jp m,push_zero
		jr nz,too_big
		ld a,d
		rla
		rrca
		ld d,e
		ld e,a
		ld a,b
		ld b,c
		ld c,a
		ld a,l
		ld hl,(STKEND)
		and a
		jp nz,put_aedcb
		inc a			; just under the range: the least number
		ld c,e
		jp put_power
too_big:	rst 8
		db 5

		PIECE op_abs
		bit 7,c
op_neg:		ret z
		ld a,c
		xor 80h
		inc hl
		ld (hl),a
		dec hl
		ret

		PIECE op_sgn
		ret z
		ld a,81h
		jp put_power
