; Chebyshev series, by which every transcendental function is worked out.

; Replaces z by a(0) + 2 a(1) T1(z) + 2 a(2) T2(z) + ..., by Clenshaw's
; recurrence b(k) = 2z b(k+1) - b(k+2) + a(k). The coefficients follow the code,
; packed as for op_literal, the highest order first.
		PIECE op_series
		ld a,b
		sub c_series
		push af
		rst 28h
		db c_double, c_store+0, c_drop, c_zero, c_store+1, c_end
		pop bc
series_term:	push bc			; b(k+1) is on the stack, b(k+2) in memory 1
		rst 28h
		db c_recall+1, c_store+2, c_drop, c_store+1
		db c_recall+0, c_mul, c_recall+2, c_sub, c_end
		call op_literal
		rst 28h
		db c_add, c_end
		pop bc
		djnz series_term
		rst 28h
		db c_recall+2, c_sub, c_return

; Takes the range 0 to 1 to a series' range, -1 to 1.
		PIECE op_stretch
		rst 28h
		db c_double, c_one, c_sub, c_return

		PIECE op_square
		rst 28h
		db c_dup, c_mul, c_return

; Only for numbers too small to overflow.
		PIECE op_double
		ret z
		inc (hl)
		ret
