; LET and DIM, and making variables.

		PIECE read_destination
		call find_variable
; Goes on from find_variable to note in DEST, STRLEN and FLAGX where a value is
; to go. STRLEN is the length of a fixed string, and otherwise the key.
take_destination:
		jr nc,old_destination
		push hl
		rst 18h
		pop hl
		cp OPEN			; a new variable cannot have subscripts
		jp z,report_no_variable
		ld a,1<<NEW_VARIABLE
		jr note_destination
old_destination:
		push bc
		call read_subscripts
		pop bc
		xor a
		bit NUMERIC,(iy+oFLAGS)
		jr nz,note_destination
		call is_running
		jr z,note_destination
		push bc
		call stk_fetch
		pop hl
		ex de,hl
		and a
		jr z,note_destination
		ld c,e
		dec hl
		dec hl
		dec hl
note_destination:
		ld (DEST),hl
		ld (STRLEN),bc
		ld b,a
		ld a,(FLAGS)
		and 1<<NUMERIC
		or b
		ld (FLAGX),a
		ret

		PIECE do_let
		call read_destination
		ld e,EQUALS
		call expect
; Reads a value of the destination's type, which ends the statement, and assigns it.
take_value:	call scan
		ld a,(FLAGS)
		xor (iy+oFLAGX)
		and 1<<NUMERIC
		jp nz,report_syntax
		call end_statement
		ld a,(FLAGX)
		bit NUMERIC,a
		jp z,assign_string
		BRIEF_DELAY 920
		call place_number
		jp pop_number

; HL = where the destination's value goes, making the variable if it is new.
		PIECE place_number
		ld hl,(DEST)
		bit NEW_VARIABLE,(iy+oFLAGX)
		ret z
		ex de,hl
		BRIEF_DELAY 2600
		ld bc,5
measure_name:	inc bc
		call next_in_name
		jr c,measure_name
		call append_variable
		ld de,(DEST)
		ld a,(STRLEN)
		ld (hl),a
		bit 6,a
		jr nz,name_written
		set 7,(hl)
copy_name:	call next_in_name
		jr nc,mark_name
		inc hl
		ld (hl),a
		jr copy_name
mark_name:	set 7,(hl)
name_written:	inc hl
		ret

; Pops a string to the destination. A = FLAGX.
		PIECE assign_string
		and 1<<WHOLE_STRING | 1<<NEW_VARIABLE
		jr z,assign_fixed
		BRIEF_DELAY 2400
		call stk_fetch
		ld (X_PTR),de		; it moves if it is in the workspace
		ld a,(STRLEN)
		call append_sized
		ld hl,(X_PTR)
		call copy_bytes
		bit WHOLE_STRING,(iy+oFLAGX)
		ret z
		ld hl,(DEST)
		jp remove_item

; A fixed length is cut or padded to, in the workspace since the two may overlap.
assign_fixed:	ld bc,(STRLEN)
		rst 30h
		push bc
		push de
		push bc
		call fill_zero
		call stk_fetch
		pop hl
		and a
		sbc hl,bc
		jr nc,fits
		add hl,bc
		ld b,h
		ld c,l
fits:		ex de,hl
		pop de
		push de
		call copy_bytes
		pop hl
		pop bc
		ld de,(DEST)
; LDIR, where BC may be 0.
copy_bytes:	ld a,b
		or c
		ret z
		ldir
		ret

; Clears BC bytes at DE.
fill_zero:	ld a,b
		or c
		ret z
		ld h,d
		ld l,e
		ld (hl),0
		inc de
		dec bc
		jr copy_bytes

; HL = BC new bytes at the end of the variables. Keeps BC.
		PIECE append_variable
		ld hl,(E_LINE)
		dec hl
		jp make_room

; Adds a variable with the first byte A and BC bytes of contents, at DE. Keeps BC.
		PIECE append_sized
		call test_room		; so that adding 3 cannot wrap round
		push af
		push bc
		inc bc
		inc bc
		inc bc
		call append_variable
		pop bc
		pop af
; Writes A, C and B at HL. DE = the address after them.
write_heading:	ld (hl),a
		inc hl
		ld (hl),c
		inc hl
		ld (hl),b
		inc hl
		ex de,hl
		ret

; An array is its count of dimensions, each dimension, then the elements.
		PIECE do_dim
		call find_variable
		call is_running
		jr nz,make_array
		bit 5,c
		jp nz,report_syntax
		rst 18h
		cp OPEN
		jp nz,report_syntax
		call check_dimensions
		call end_statement
make_array:	push bc
		BRIEF_DELAY 520
		call nc,remove_item
		pop bc
		ld de,5			; the size of the elements so far
		ld b,d
		bit 6,c
		jr z,dimension
		ld e,1
dimension:	push bc
		push de
		call next_integer
		ld a,b
		or c
		jp z,report_subscript
		pop de
		pop hl
		push bc
		push hl
		ld hl,0
		call multiply_add
		ex de,hl
		pop bc
		inc b
		rst 18h
		cp COMMA
		jr z,dimension
		ld l,b
		ld h,0
		push hl
		add hl,hl
		inc hl
		add hl,de
		jp c,report_no_room
		ld a,c
		or 80h
		ld b,h
		ld c,l
		call append_sized
		push de
		call fill_zero
		pop hl
		pop de
		ld (hl),e
		add hl,de
		add hl,de
		ld b,e
write_dimension:
		pop de
		ld (hl),d
		dec hl
		ld (hl),e
		dec hl
		djnz write_dimension
		ret
