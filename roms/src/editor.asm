; The line editor, which INPUT shares. The edit line holds what was typed, with
; a CURSOR somewhere in it and a NEWLINE at the end.
;
; The top level runs with nothing of its own on the stack, so that an error in a
; routine it calls (a full screen, no room) simply returns from that routine.

		PIECE redraw
		call draw_edit_line
		call take_error
		jr z,next_key
		ld hl,DF_SZ		; take a row, and its memory, from the upper screen
		ld a,(hl)
		cp 24
		jr nc,next_key
		inc (hl)
		jr redraw
next_key:	ld (iy+oX_PTR+1),0
		call read_key
		ld (iy+ERR_NR-SYSVARS),0FFh
		cp NEWLINE
		jr z,enter_line
		ld b,a
		sub KEY_UP
		cp 2
		jr nc,editing_key
		bit INPUTTING,(iy+oFLAGX)
		call z,move_line_mark
redraw_all:	bit INPUTTING,(iy+oFLAGX)
		jp z,relist
		jr redraw
editing_key:	call apply_key
		call take_error
		jr redraw

enter_line:	call check_line
		call take_error
		jp z,accept_line
		ld hl,(CH_ADD)
		ld (X_PTR),hl
; The check may have got as far as adding hidden numbers.
		ld hl,(E_LINE)
strip_numbers:	ld a,(hl)
		cp NEWLINE
		jr z,redraw_all
		cp HIDDEN_NUMBER
		ld bc,6
		inc hl
		jr nz,strip_numbers
		dec hl
		call remove_bytes
		jr strip_numbers

		PIECE draw_edit_line
		call open_lower_screen
		ld hl,(E_LINE)
		jp list_text

; Leaves only the cursor in the edit line, and HL past the NEWLINE.
		PIECE clear_edit_line
		call clear_workspace
		ld (hl),CURSOR
end_edit_line:	inc hl
		ld (hl),NEWLINE
		inc hl
		jp end_workspace

; HL = the cursor, E = the character before it (NEWLINE if none), and C = 0 if a
; keyword is due there: before any letter or keyword, or after THEN. Keeps B.
		PIECE find_cursor
		ld hl,(E_LINE)
		ld a,(FLAGX)
		and 1<<INPUTTING
		ld e,NEWLINE
passed_keyword:	ld c,a
seek_cursor:	call next_visible
		cp CURSOR
		jr z,found_cursor
		ld e,a
		cp _A
		jr c,seek_cursor
		sub T_THEN
		jr passed_keyword
found_cursor:	dec hl
		ret

; A = the inverse letter that shows the cursor.
		PIECE cursor_letter
		call find_cursor
		ld a,(MODE)
		dec a
		ld a,_F+INVERSE
		ret z
		ld a,_G+INVERSE
		ret p
		inc c
		dec c
		ld a,_K+INVERSE
		ret z
		inc a
		ret

; Acts on the key B, which is neither NEWLINE nor an up or down arrow.
		PIECE apply_key
		call find_cursor
		ld a,b
		sub KEY_LEFT
		jr z,cursor_left
		cp KEY_FUNCTION+1-KEY_LEFT
		jr nc,type_character
		dec a
		jr z,cursor_right
		sub KEY_EDIT-KEY_RIGHT
		jp z,edit_current_line
		sub KEY_RUBOUT-KEY_EDIT
		jr z,rub_out
		ld a,b
		and 7
		ld (MODE),a
		ret

type_character:	ld a,b
		sub _A
		cp 26
		sbc a,a
		inc c
		dec c
		jr z,type_keyword
		xor a
type_keyword:	and T_NEW-_A		; the letters give the keywords in order
		add a,b
		jp insert_byte

cursor_right:	inc hl
		ld a,(hl)
		cp NEWLINE
		ret z
		ld (hl),CURSOR
		dec hl
		ld (hl),a
		ret

cursor_left:	ld a,e
		cp NEWLINE
		ret z
		ld (hl),a
		dec hl
		ld (hl),CURSOR
		ret

rub_out:	ld a,e
		cp NEWLINE
		ret z
		dec hl
remove_one:	ld bc,1
		jp remove_bytes

; Moves the > mark up a line if A = 0, or down if A = 1.
		PIECE move_line_mark
		ld hl,(E_PPC)
		and a
		push af
		jr z,find_marked
		inc hl
find_marked:	call find_line
		pop bc
		jr c,mark_previous
		djnz mark_previous
		ex de,hl
mark_previous:	ex de,hl
		call line_number
		cp 40h
		jr c,mark_found
		sbc hl,hl		; there is no program
mark_found:	ld (E_PPC),hl
		ret

; EDIT: copies the marked line to the edit line. In INPUT it only clears it.
		PIECE edit_current_line
		call clear_edit_line
		bit INPUTTING,(iy+oFLAGX)
		jr nz,close_lower_screen
		call open_lower_screen
		call find_current_line
		jr nc,edit_line_at_hl
		ex de,hl		; past the end, so take the last line
		bit 6,(hl)
		jr nz,close_lower_screen
edit_line_at_hl:
		push hl
		call next_item
		call test_room		; all of the line, or none
		pop hl
		call print_line_number	; the simplest way to its digits
		push hl
		ld de,(DF_CC)
		ld hl,(E_LINE)
		ld b,4
copy_digit:	dec de
		ld a,(de)
		call insert_byte
		dec hl
		djnz copy_digit
		call find_cursor
		inc hl
		pop de
		inc de
		inc de
		inc de
copy_text:	ex de,hl
		call next_visible
		ex de,hl
		cp NEWLINE
		ret z
		call insert_byte
		jr copy_text

close_lower_screen:
		call open_lower_screen
		ld (iy+oDF_SZ),2
		ret

; Checks the syntax of the edit line, adding its hidden numbers.
		PIECE check_line
		call read_line_number
		res RUNNING,(iy+oFLAGS)
		jp execute

; BC = the number the edit line starts with, or 0. CH_ADD = what follows.
		PIECE read_line_number
		ld hl,(E_LINE)
		dec hl
		call char_after_hl
		ld bc,0
		bit INPUTTING,(iy+oFLAGX)
		ret nz
line_digit:	sub _0
		cp 10
		jr nc,line_digits_end
		ld de,10
		ld h,d
		ld l,a
		ld a,b
		cp 4
		jr c,add_line_digit
		ld b,4			; too large already: keep it from overflowing
add_line_digit:	call multiply_add
		ld b,h
		ld c,l
		rst 20h
		jr line_digit
line_digits_end:
		ld hl,-10000
		add hl,bc
		ret nc
		REPORT 12

; Top level: the edit line has passed its check.
		PIECE accept_line
		call find_cursor
		call remove_one
		call close_lower_screen
		res SPACED,(iy+oFLAGS)
		call read_line_number
		bit INPUTTING,(iy+oFLAGX)
		jr nz,accept_input
		ld a,b
		or c
		jr nz,accept_program_line
		rst 18h
		cp NEWLINE
		jr z,line_accepted
		inc a			; COPY is given the screen as it stands
		call nz,do_cls
		ld hl,(D_FILE)
		ld (NXTLIN),hl
		ld hl,-2
		ld (PPC),hl
		jp run_statement
accept_input:	ld bc,(T_ADDR)
		call locate
		jp run_statement
accept_program_line:
		ld (E_PPC),bc
		call store_line
		ld a,(ERR_NR)
		inc a
		jp nz,give_report
line_accepted:	jp list_and_edit

; Replaces line E_PPC with the text at CH_ADD, or deletes it if there is none.
		PIECE store_line
		call stop_display	; the display file is about to move
		ld a,(RAMTOP+1)
		cp SMALL_RAM_PAGE
		call c,do_cls
		call find_current_line
		call z,remove_item
		push hl
		rst 18h
		ld de,(STKBOT)
		call distance
		pop hl
		ld a,c
		dec a
		or b
		ret z
		push bc
		inc bc
		inc bc
		inc bc
		inc bc
		dec hl
		call make_room
		pop bc
		inc hl
		ld de,(E_PPC)
		ld (hl),d
		inc hl
		ld a,e
		call write_heading
		ld hl,(CH_ADD)
		ldir
		ret
