; SIN, COS, TAN and their inverses.

; Replaces an angle by the same in right angles, from -2 to 2.
		PIECE right_angles
		LONG_DELAY 10500
		rst 28h
		db c_literal, 0EEh, 22h, 0F9h, 83h, 6Eh		; 1 / (2 pi)
		db c_mul, c_dup, c_half, c_add, c_int, c_sub	; less the whole turns
		db c_double, c_double, c_return

; Replaces x by the w from -1 to 1 for which SIN (w * pi/2) = SIN x.
		PIECE op_angle
		call right_angles
reflect_angle:	rst 28h
		db c_dup, c_trunc, c_not, c_jump_true
		db reflected-$
		db c_dup, c_sgn, c_store+0, c_sub, c_recall+0, c_sub, c_neg
reflected:	db c_return

		PIECE op_cos
		call right_angles
		rst 28h
		db c_abs, c_one, c_sub, c_neg, c_end
		jr sine
op_sin:		call right_angles
sine:		call reflect_angle

; SIN (w * pi/2) / w, as a series in 2 w^2 - 1.
		rst 28h
		db c_dup, c_square, c_stretch
		db c_series+6
		db 14h, 0E6h				; -3.35e-09
		db 5Ch, 1Fh, 0Bh			; 5.9248e-07
		db 0A3h, 8Fh, 38h, 0EEh			; -6.829375e-05
		db 0E9h, 15h, 63h, 0BBh, 23h		; 0.004559008
		db 0EEh, 92h, 0Dh, 0CDh, 0EDh		; -0.142630785
		db 0F1h, 23h, 5Dh, 1Bh, 0EAh		; 1.27627896
		db c_mul, c_return

		PIECE op_tan
		rst 28h
		db c_dup, c_sin, c_swap, c_cos, c_div, c_return

; Beyond 1, ATN x = SGN x * pi/2 + ATN (-1/x).
		PIECE op_atn
		cp 81h
		jr c,small_atn
		rst 28h
		db c_dup, c_sgn, c_half_pi, c_mul, c_swap, c_one, c_neg, c_swap, c_div, c_end
		call small_atn
		jp op_add

; ATN w / w, as a series in 2 w^2 - 1.
small_atn:	rst 28h
		db c_dup, c_square, c_stretch
		db c_series+12
		db 10h, 0B2h				; -1.62e-10
		db 13h, 0Eh				; 1.03e-09
		db 55h, 0E4h, 8Dh			; -6.6517e-09
		db 58h, 39h, 0BCh			; 4.3245e-08
		db 5Bh, 98h, 0FDh			; -2.8496e-07
		db 9Eh, 00h, 36h, 75h			; 1.910518e-06
		db 0A0h, 0DBh, 0E8h, 0B4h		; -1.31076e-05
		db 63h, 42h, 0C4h			; 9.2871e-05
		db 0E6h, 0B5h, 09h, 36h, 0BEh		; -0.000690597502
		db 0E9h, 36h, 73h, 1Bh, 5Dh		; 0.00556792103
		db 0ECh, 0D8h, 0DEh, 63h, 0BEh		; -0.0529464623
		db 0F0h, 61h, 0A1h, 0B3h, 0Ch		; 0.881373587
		db c_mul, c_return

; By the half angle: ASN x = 2 ATN (x / (1 + SQR (1 - x^2))).
		PIECE op_asn
		rst 28h
		db c_dup, c_square, c_one, c_sub, c_neg, c_sqr, c_one, c_add, c_div
		db c_atn, c_double, c_return

		PIECE op_acs
		rst 28h
		db c_asn, c_half_pi, c_sub, c_neg, c_return
