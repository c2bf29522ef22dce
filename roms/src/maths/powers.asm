; EXP, LN, ** and SQR.

; EXP x = 2^n * 2^f, where n and f are the whole part and fraction of x / LN 2.
; 2^f is a series in 2f - 1.
		PIECE op_exp
		rst 28h
		db c_literal, 0F1h, 38h, 0AAh, 3Bh, 29h		; 1 / LN 2
		db c_mul, c_dup, c_int, c_store+0, c_sub, c_recall+0, c_swap, c_stretch
		db c_series+8
		db 13h, 36h				; 1.32e-09
		db 58h, 65h, 66h			; 5.3411e-08
		db 9Dh, 78h, 65h, 40h			; 1.850691e-06
		db 0A2h, 60h, 32h, 0C9h			; 5.345306e-05
		db 0E7h, 21h, 0F7h, 0AFh, 24h		; 0.00123571408
		db 0EBh, 2Fh, 0B0h, 0B0h, 14h		; 0.021446556
		db 0EEh, 7Eh, 0BBh, 94h, 58h		; 0.248762434
		db 0F1h, 3Ah, 7Eh, 0F8h, 0CFh		; 1.45699988
		db c_swap, c_end
		call fp_to_a
		jr nz,exp_negative
		jr c,exp_too_big
		add a,(hl)
		ld (hl),a
		ret nc
exp_too_big:	rst 8
		db 5
exp_negative:	jr c,exp_too_small
		sub (hl)
		cpl
		inc a
		ld (hl),a
		ret c
exp_too_small:	and a
		jp put_carry

; LN x = n LN 2 + LN m, where x = m * 2^n and 0.8 < m <= 1.6. With u = m - 1,
; LN m / u is a series in 2.5 u - 0.5.
		PIECE op_ln
		jr z,ln_invalid
		bit 7,c
		jr z,ln_positive
ln_invalid:	rst 8
		db 9
ln_positive:	ld (hl),80h
		call stack_a
		rst 28h
		db c_swap, c_dup
		db c_literal, 0F0h, 4Ch, 0CCh, 0CCh, 0CDh	; 0.8
		db c_le, c_store+0, c_one, c_add, c_mul		; m
		db c_swap, c_recall+0, c_sub
		db c_literal, 38h, 00h				; 128
		db c_sub					; n
		db c_literal, 0F0h, 31h, 72h, 17h, 0F8h		; LN 2
		db c_mul, c_swap
		db c_half, c_sub, c_half, c_sub			; in halves, to lose no bit
		db c_dup
		db c_literal, 32h, 20h				; 2.5
		db c_mul, c_half, c_sub
		db c_series+12
		db 11h, 0ACh				; -3.13e-10
		db 14h, 09h				; 1.99e-09
		db 56h, 0DAh, 0A5h			; -1.2727e-08
		db 59h, 30h, 0C5h			; 8.2315e-08
		db 5Ch, 90h, 0AAh			; -5.3892e-07
		db 9Eh, 70h, 6Fh, 61h			; 3.582762e-06
		db 0A1h, 0CBh, 0DAh, 96h		; -2.430127e-05
		db 0A4h, 31h, 9Fh, 0B4h			; 0.0001693953
		db 0E7h, 0A0h, 0FEh, 5Ch, 0FCh		; -0.00122828374
		db 0EAh, 1Bh, 43h, 0CAh, 36h		; 0.00947661159
		db 0EDh, 0A7h, 9Ch, 7Eh, 5Eh		; -0.0818414566
		db 0F0h, 6Eh, 23h, 80h, 93h		; 0.930229221
		db c_mul, c_add, c_return

		PIECE op_sqr
		ret z
		rst 28h
		db c_half, c_end

; x ** y = EXP (y LN x). 0 ** y is (y = 0) / (y >= 0), which is report 6 when
; it should be.
op_power:	rst 28h
		db c_swap, c_dup, c_jump_true
		db power_by_logs-$
		db c_drop, c_dup, c_not, c_swap, c_lt0, c_not, c_div, c_return
power_by_logs:	db c_ln, c_mul, c_exp, c_return
