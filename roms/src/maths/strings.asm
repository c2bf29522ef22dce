; String operations. New strings are built at the end of the workspace.

		PIECE op_code
		call stk_fetch
		ld a,b
		or c
		jr z,code_found
		ld a,(de)
code_found:	jp stack_a

		PIECE op_len
		call stk_fetch
		jp stack_bc

		PIECE op_chr
		call find_int
		inc b
		djnz chr_out_of_range
		push af
		ld c,1
		rst 30h
		pop af
		ld (de),a
		jp push_string
chr_out_of_range:
		rst 8
		db 0Ah

		PINNED op_str, 1BD5h
		call format_number
		call to_workspace
		jp push_string

; The two copies lie end to end.
		PIECE op_join
		call op_swap
		call pop_to_workspace
		push de
		push bc
		call pop_to_workspace
		pop hl
		add hl,bc
		ld b,h
		ld c,l
		pop de
		jp push_string

		PIECE op_val
		call stk_fetch
		inc bc
		call to_workspace
		ld h,d
		ld l,e
		add hl,bc
		dec hl
		ld (hl),76h
		jp eval_text

		PIECE pop_to_workspace
		call stk_fetch

; Copies BC bytes from DE to the end of the workspace. DE = the copy; keeps BC.
to_workspace:	push de
		rst 30h
		pop hl
		ld a,b
		or c
		ret z
		push de
		push bc
		ldir
		pop bc
		pop de
		ret
