; The display file: a NEWLINE, then 24 rows of up to 32 characters, each ended by
; a NEWLINE. Short rows grow as they are printed on. In SLOW the file may be shown
; at any moment, so no change ever leaves it short of NEWLINEs.
;
; A position is held as in S_POSN: B = 24 - row, C = 33 - column.

ROW_START	equ 33
SMALL_RAM_PAGE	equ 4Dh			; with less RAM than this, cleared rows are empty

; The body of RST 10.
		PIECE put_char
		call put_on_device
		pop af
		pop hl
		exx
		ret

		PIECE put_on_device
		ld d,a
		and a
		jr z,put_spaced
		res SPACED,(iy+oFLAGS)
put_spaced:	bit TO_PRINTER,(iy+oFLAGS)
		jp nz,put_on_printer
put_on_screen:	ld bc,(S_POSN)
		call check_row
		ld a,d
		cp NEWLINE
		jp z,new_row
		dec c
		jr nz,put_in_row
		push de
		call next_row		; a full row wraps only when more follows
		pop af
		jr put_on_device
put_in_row:	ld hl,(DF_CC)
		call put_cell
		ld (DF_CC),hl
		dec (iy+oS_POSN)
		ret

; Report 5 if row B is off the bottom or is the blank top row of the lower screen.
; The editor prints below that row, so it too gets report 5 on running out.
		PIECE check_row
		ld a,b
		and a
		jr z,report_screen_full
		cp (iy+oDF_SZ)
		ret nz
report_screen_full:
		REPORT 5

; Writes D at HL, lengthening the row if need be, and steps HL. Keeps BC and DE.
		PIECE put_cell
		ld a,(hl)
		cp NEWLINE
		ld a,d
		jp z,insert_byte
		ld (hl),a
		inc hl
		ret

; BC = the print position, on the printer if that is in use.
		PIECE get_position
		ld bc,(S_POSN)
		bit TO_PRINTER,(iy+oFLAGS)
		ret z
		ld a,(PR_CC)
		or 80h
		cpl
		sub 7Fh-ROW_START-(low PRBUFF)
		ld c,a
		ret

; Moves the print position to row B, column C.
		PINNED print_at, 08F5h
		ld a,23
		sub b
		jr c,off_screen
		cp (iy+oDF_SZ)
		jp c,report_screen_full
		inc a
		ld b,a
		ld a,31
		sub c
off_screen:	jp c,report_range
		add a,2
		ld c,a
; Moves to the position BC on the screen or the printer.
move_to:	bit TO_PRINTER,(iy+oFLAGS)
		jp nz,move_on_printer
		jp locate

		PIECE new_row
		set SPACED,(iy+oFLAGS)
next_row:	dec b
; Moves to the start of row B.
locate_row:	ld c,ROW_START
; Moves to the position BC, padding a short row out to it. HL = DF_CC.
locate:		ld (S_POSN),bc
		ld a,ROW_START+1
		sub c
		ld c,a
		ld hl,(VARS)
		ld a,NEWLINE
		inc b
row_above:	dec hl
		cp (hl)
		jr nz,row_above
		djnz row_above
		inc hl
		cpir
		dec hl
		ld a,c
		and a
		jr z,located
		call make_room
		add hl,bc
		push hl
pad_row:	dec hl			; backwards, so that the old NEWLINE goes last
		ld (hl),b
		dec c
		jr nz,pad_row
		pop hl
located:	ld (DF_CC),hl
		ret

		PINNED do_cls, 0A2Ah
		ld b,24
; Clears the bottom B rows and moves to the first of them.
clear_rows:	push bc
		call locate_row
		pop bc
		push bc
		ld a,(RAMTOP+1)
		cp SMALL_RAM_PAGE
		jr c,empty_row
		ld c,b
blank_row:	ld de,32
blank_cell:	call put_cell
		KEEP_PACE 225
		dec e
		jr nz,blank_cell
		inc hl
		dec c
		jr nz,blank_row
		jr rows_cleared
empty_row:	ld (hl),NEWLINE
		inc hl
		djnz empty_row
		ld de,(VARS)
		call remove_span
rows_cleared:	pop bc
		jp locate_row

; Clears the lower screen and moves to its second row.
		PIECE open_lower_screen
		ld b,(iy+oDF_SZ)
		push bc
		call clear_rows
		pop bc
		jp new_row

; Adds an empty row above the lower screen, and drops the top row.
		PIECE do_scroll
		ld b,(iy+oDF_SZ)
		push bc
		call locate_row
		ld a,NEWLINE
		call insert_byte
		ld hl,(D_FILE)
		ld d,h
		ld e,l
top_row_end:	inc de
		ld a,(de)
		cp NEWLINE
		jr nz,top_row_end
		call remove_span
		pop bc
		inc b
		jp locate_row

PLOTTING	equ 9Bh			; the values of T_ADDR that programs use
UNPLOTTING	equ 0A0h

		PINNED do_unplot, 0BB2h-18
		ld a,UNPLOTTING
		jr plot_arguments
do_plot:	ld a,PLOTTING
plot_arguments:	ld (T_ADDR),a
		call scan_pair
		call end_statement
		call pop_pair
; Plots or unplots, as T_ADDR says, the point x = C, y = B.
		ENTRY 0BB2h
		ld (COORDS),bc
		ld a,43
		sub b
		jp c,report_range
		ld b,a
		ld a,1			; the bit for each quarter of a cell
		srl c
		jr nc,left_half
		add a,a
left_half:	srl b
		jr nc,top_half
		add a,a
		add a,a
top_half:	push af
		call print_at
		pop bc
		ld a,(hl)
		and 78h
		jr nz,not_a_block
		or (hl)			; blocks 0-7 are their own quarters,
		jp p,change_point
		xor 8Fh			; and their inverses give the other eight
		jr change_point
not_a_block:	xor a
change_point:	or b
		ld c,a
		ld a,(T_ADDR)
		cp PLOTTING+3
		ld a,c
		jr c,put_block
		xor b
put_block:	cp 8
		jr c,put_plain
		xor 8Fh
put_plain:	rst 10h
		ret
