; Finding variables, and reading subscripts and slices.
;
; A variable starts with its letter in bits 0-4, and its kind in bits 5-7:
;   010 string   011 number   100 array   101 long name   110 string array   111 FOR
; Bits 0-6 are its key: kinds that cannot share a letter have the same one.

		PIECE report_no_variable
		REPORT 2

; Carry if A is a letter or digit.
		PIECE next_in_name
		inc de			; first steps DE to its next non-space, in A
		ld a,(de)
		and a
		jr z,next_in_name
is_name_char:	cp _0
		ccf
		ret nc
		cp _Z+1
		ret

; Reads the name at CH_ADD, setting NUMERIC. C = its key. When running, HL = the
; last byte of the variable's name; or if there is none, carry and HL = the text.
		PINNED find_variable, 111Ch
		call numeric_type
		rst 18h
		ex de,hl
		ld c,a			; the key of a long name
		sub _A
		cp 26
		jp nc,report_syntax
		rst 20h
		call is_name_char
		jr nc,short_name
rest_of_name:	rst 20h
		call is_name_char
		jr c,rest_of_name
		jr search_variables
short_name:	res 5,c
		cp OPEN
		jr z,search_variables
		set 6,c
		cp DOLLAR
		jr nz,number_name
		call string_type
		rst 20h
		jr search_variables
number_name:	set 5,c
search_variables:
		and a
		call when_running
		ld hl,(VARS)
test_variable:	ld a,(hl)
		and 7Fh
		jr z,no_variable
		push de
		cp c
		jr nz,other_variable
		and 60h
		xor 20h
		jr nz,this_variable
		push hl
match_name:	call next_in_name
		inc hl
		jr nc,other_name
		xor (hl)
		jr z,match_name
		cp INVERSE		; marks the last letter
		jr nz,other_name
		call next_in_name
		jr c,other_name
		pop de
this_variable:	pop de
		ret
other_name:	pop hl
other_variable:	push bc
		call next_item
		ex de,hl
		ex (sp),hl		; spent to keep the pace
		ex (sp),hl
		pop bc
		pop de
		jr test_variable
no_variable:	ex de,hl
		scf
		ret

; Goes on from find_variable through any subscripts. For a number, HL = its
; value. A string goes on the calculator stack, where its first byte is 1 if it
; is the whole of a string variable, whose length can change.
		PIECE read_subscripts
		ld a,(hl)
		inc hl
		bit 5,c
		ret nz
		call is_running
		jr z,check_subscripts
		ld e,(hl)
		inc hl
		ld d,(hl)
		inc hl
		add a,a
		jr c,array_element
		ld b,d
		ld c,e
		ex de,hl
		ld a,1
		call push_aedcb
		jp read_slices

array_element:	ld b,(hl)
		bit 6,c
		jr nz,string_element
		inc b
		call element_index
		ld bc,5
		call multiply_add
		push hl
		call close_subscripts
		pop hl
		ret

; The last dimension of a string array is the length of its strings.
string_element:	call element_index
		push bc
		ld c,(hl)
		inc hl
		ld b,(hl)
		inc hl
		call multiply_add
		ex de,hl
		xor a
		call push_aedcb
		pop bc
		rst 18h
		cp c
		jp z,read_slice
		ld a,c
		cp COMMA
		call z,close_subscripts
		jp read_slices

; Only the running program knows how many subscripts there should be.
check_subscripts:
		bit 6,c
		ld c,COMMA
		jp nz,check_slices
check_dimensions:
		call next_integer
		cp COMMA
		jr z,check_dimensions
		jp expect_close

; Reads B - 1 subscripts for the array whose count of dimensions is at HL.
; DE = the index, HL = past the dimensions used, C = what would bring in another.
		PIECE element_index
		ld de,0
		ld c,OPEN
		jr next_subscript
subscript:	push bc
		push hl
		push de
		rst 18h
		cp c
		jr nz,report_subscript
		call next_integer
		pop de
		pop hl
		push bc
		ld c,(hl)
		inc hl
		ld b,(hl)
		ex (sp),hl
		dec hl
		and a
		sbc hl,bc
		jr nc,report_subscript
		add hl,bc
		call multiply_add
		ex de,hl
		pop hl
		pop bc
		ld c,COMMA
next_subscript:	inc hl
		djnz subscript
		ret

close_subscripts:
		rst 18h
		cp CLOSE
		jp z,next_char
report_subscript:
		REPORT 3

; Applies any number of slices at CH_ADD to the string on the calculator stack.
		PIECE read_slices
		ld c,0
; The same, where C (a comma) may also separate subscripts before the first slice.
check_slices:	call string_type
		rst 18h
		cp OPEN
		ret nz
		jr slice_start
; The same, with CH_ADD at whatever opens the first slice.
read_slice:	ld c,0
slice_start:	rst 20h
		ld de,1
		cp CLOSE
		jr z,slice_end
		cp T_TO
		jr z,slice_to
		push bc
		call scan_integer
		ld d,b
		ld e,c
		pop hl
		cp T_TO
		jr z,slice_to
		cp l
		jr nz,slice_read
		ld c,l
		jr slice_start
slice_to:	rst 20h
slice_end:	ld hl,(STKEND)
		dec hl
		ld b,(hl)
		dec hl
		ld c,(hl)
		push de
		cp CLOSE
		call nz,scan_integer
		pop de
slice_read:	push de
		call expect_close
		pop de
		call is_running
		call nz,cut_string
		jr read_slices

; Cuts the string on the calculator stack down to characters DE to BC.
		PIECE cut_string
		push de
		push bc
		call stk_fetch
		pop hl
		ex (sp),hl
		ex de,hl
		add hl,de
		dec hl
		ex (sp),hl		; HL = last, DE = first, the new address stacked
		ld a,c
		sub l
		ld a,b
		sbc a,h
		sbc a,a			; FFh if it ends past the end
		ld bc,0
		and a
		sbc hl,de
		jr c,string_cut		; an empty slice is never out of range
		and a
		jr nz,out_of_string
		or d
		or e
		jr nz,slice_length
out_of_string:	REPORT 3
slice_length:	ld b,h
		ld c,l
		inc bc
string_cut:	pop de
		xor a
		jp push_aedcb
