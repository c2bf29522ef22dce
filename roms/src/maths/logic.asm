; Comparisons, AND, OR and NOT.

		PIECE op_or
		call op_drop
		ld a,(de)
		add a,0FFh
		ret nc
put_truth:	jp put_carry

; Also serves strings: five zeros are an empty one.
op_and:		call op_drop
		ld a,(de)
		and a
		ret nz
op_gt0:		jr z,put_truth
		ld a,c
		cpl
		ld c,a
op_lt0:		rl c
		jr put_truth
op_not:		cp 1
		jr put_truth

; The low three bits of the code are 1 to 6 for <= >= <> > < =, so the first
; three are the opposites of the last three. Numbers are compared by subtracting,
; whose rounding shows: .5=1/2 but not 1/2=.5.
		PIECE op_compare
		ld a,b
		and 7
		sub 4
		jr nc,compare_kind
		add a,3
compare_kind:	push af			; 0 for >, 1 for <, 2 for =; carry to invert
		dec a
		call z,op_swap
		bit 4,b
		jr nz,compare_strings
		ld a,c_sub
		call calc_one
compare_test:	call top
		pop de
		cp 1			; carry if they are equal
		bit 1,d
		jr nz,compare_invert
		ccf
		jr nc,compare_invert
		rl c
		ccf
compare_invert:	sbc a,a
		xor e
		rra
		jp put_carry

; Replaces two strings by a number with the sign of their difference.
compare_strings:
		BRIEF_DELAY 450
		call stk_fetch
		push de
		push bc
		call stk_fetch
		pop hl
		and a
		sbc hl,bc
		jr nc,compare_shorter
		add hl,bc
		ld b,h
		ld c,l
compare_shorter:
		pop hl
		ex de,hl
		push af			; the lengths decide if the characters do not
compare_next:	ld a,b
		or c
		jr z,compare_decided
		ld a,(de)
		cp (hl)
		inc de
		inc hl
		dec bc
		ex (sp),hl		; for pace
		ex (sp),hl
		ex (sp),hl
		ex (sp),hl
		jr z,compare_next
		pop bc
		push af
compare_decided:
		pop af			; carry if the left is greater
		ccf
		rra
		ld e,a
		ld a,0
		jr z,compare_push
		inc a
compare_push:	ld hl,(STKEND)
		call put_aedcb
		jr compare_test
