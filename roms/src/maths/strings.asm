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
		BRIEF_DELAY 500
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

		PIECE op_join
		call stk_fetch
		push de
		push bc
		push bc
		call stk_fetch
		pop hl
		push de
		push bc
		add hl,bc
		ld b,h
		ld c,l
		rst 30h
		call push_string
		pop bc
		pop hl
		call copy_string
		pop bc
		pop hl

; LDIR, but BC may be 0.
copy_string:	ld a,b
		or c
		ret z
		ldir
		ret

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

; Copies BC bytes from DE to the end of the workspace. DE = the copy; keeps BC.
		PIECE to_workspace
		push de
		rst 30h
		pop hl
		push de
		push bc
		call copy_string
		pop bc
		pop de
		ret
