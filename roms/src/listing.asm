; LIST, the automatic listing, and showing the text of a line.

		PIECE do_llist
		set TO_PRINTER,(iy+oFLAGS)
do_list:	ld (E_PPC),bc
		call find_current_line
; Lists from the line at HL. T_ADDR = the last line begun less E_PPC.
list_lines:	ld a,(hl)
		cp 40h
		ret nc
		ld (X_PTR+1),a		; into the ROM, so that it marks nothing
		push hl
		call line_number
		ld de,(E_PPC)
		and a
		sbc hl,de
		ld (T_ADDR),hl
		pop hl
		push af
		call print_line_number
		pop af
		ld a,GREATER+INVERSE
		jr z,mark_line
		xor a
mark_line:	rst 10h
		set SPACED,(iy+oFLAGS)
		inc hl
		inc hl
		inc hl
		call list_text
		rst 10h
		jr list_lines

; Shows the text from HL to its NEWLINE, and leaves HL past that and A = NEWLINE.
; The edit line moves up as the display file grows, so CH_ADD keeps the place.
		PIECE list_text
		ld de,(X_PTR)
		and a
		sbc hl,de
		add hl,de
		ld (CH_ADD),hl
		ld a,_S+INVERSE
		call z,print_char
		ld hl,(CH_ADD)
		call next_visible
		cp NEWLINE
		ret z
		ld (CH_ADD),hl
		cp CURSOR
		call z,cursor_letter
		call print_code
		ld hl,(CH_ADD)
		jr list_text

; A = the character at HL, passing over hidden numbers. Steps HL. Keeps BC and DE.
		PIECE skip_hidden
		inc hl
		inc hl
		inc hl
		inc hl
		inc hl
next_visible:	ld a,(hl)
		inc hl
		cp HIDDEN_NUMBER
		jr z,skip_hidden
		ret

; HL = the number of the line at HL.
		PIECE line_number
		ld a,(hl)
		inc hl
		ld l,(hl)
		ld h,a
		ret

; As find_line, for E_PPC.
		PIECE find_current_line
		ld hl,(E_PPC)
		jp find_line

; HL = the line that the automatic listing starts with.
		PIECE find_top_line
		ld hl,(S_TOP)
		call find_line
		ret z
		ex de,hl
		ret

		PIECE list_page
		call do_cls
		call find_top_line
		jp list_lines

; Part of the editor's top level: lists so that line E_PPC shows, then edits on.
		PIECE list_and_edit
		call clear_edit_line
		ld (iy+oDF_SZ),2
relist:		call apply_mode
		ld hl,(E_PPC)
		ld de,(S_TOP)
		call distance
		jr c,list_again
list_from_hl:	ld (S_TOP),hl
list_again:	call list_page
		call take_error
		jr z,listed
		ld hl,(T_ADDR)
		dec hl
		bit 7,h
		jr z,listed		; it ran out of room only after E_PPC
		call better_top_line
		call line_number
		jr list_from_hl
listed:		jp redraw

; HL = T_ADDR - 1 after a page that ended too soon. Gives the line to start from
; instead: the one before E_PPC if the page never reached that, or else the next.
		PIECE better_top_line
		push hl
		call find_current_line
		push de
		call find_top_line
		call next_item
		pop hl
		call distance
		pop bc
		jr nc,scroll_one_line
		inc bc
		bit 7,b
		ret nz
scroll_one_line:
		ex de,hl
		ret
