; The ZX Printer. LPRINT and LLIST build a row in PRBUFF; COPY sends the screen.

MOTOR_OFF	equ 04h
MOTOR_SLOW	equ 02h

; Puts the character D in the buffer.
		PIECE put_on_printer
		ld a,d
		cp NEWLINE
		jr z,print_buffer
		call get_position
		dec c
		push de
		call z,print_buffer
		ld hl,PR_CC
		res 7,(hl)
		ld a,(hl)
		inc (hl)
		ld l,a
		pop af
		ld (hl),a
		ret

; Moves to the column C (as in S_POSN) of a new row.
next_printer_row:
		push bc
		call print_buffer
		pop bc
; The same in this row.
move_on_printer:
		ld a,ROW_START+(low PRBUFF)
		sub c
		ld (PR_CC),a
		ret

; At the end of a program, prints an unfinished row.
finish_printing:
		bit 7,(iy+oPR_CC)
		ret nz
print_buffer:	ld hl,PRBUFF
		ld d,1
		call print_rows
clear_printer_buffer:
		ld hl,PRBUFF+32
		ld (hl),NEWLINE
		ld b,32
blank_buffer:	dec hl
		ld (hl),0
		djnz blank_buffer
		ld (iy+oPR_CC),80h+(low PRBUFF)
		ret

		PINNED do_copy, 0869h
		ld hl,(D_FILE)
		inc hl
		ld d,22
; Prints D rows from HL, each ended by a NEWLINE. E counts a row's scan lines.
print_rows:	call stop_display
		xor a
		out (PORT_PRINTER),a
print_row:	ld e,0
print_scan_line:
		push hl
await_paper:	call test_break
		jr nc,printer_broken
		in a,(PORT_PRINTER)
		add a,a
		jp m,no_printer
		jr nc,await_paper
print_cell:	ld a,(hl)
		inc hl
		cp NEWLINE
		jr z,end_scan_line
		call print_pattern
		jr print_cell
end_scan_line:	ld c,0
		call print_dot		; lifts the stylus
		inc e
		bit 3,e
		jr nz,row_printed
		pop hl
		jr print_scan_line
row_printed:	pop af
		dec d
		jr nz,print_row
		push af
no_printer:	pop af
stop_printer:	ld a,MOTOR_OFF
		out (PORT_PRINTER),a
		jp apply_mode
printer_broken:	call stop_printer
		call clear_printer_buffer
		REPORT 13

; Prints scan line E of the character A. Keeps DE and HL.
		PIECE print_pattern
		push hl
		add a,a
		ld l,a
		sbc a,a
		set 7,l
		ld h,font/1024		; HL = a quarter of the pattern's address
		add hl,hl
		add hl,hl
		ld b,0
		ld c,e
		add hl,bc
		xor (hl)
		ld c,a
		pop hl
		ld b,8
next_dot:	call print_dot
		djnz next_dot
		ret

; Shifts a dot out of C at the next pulse of the encoder. The last two scan lines
; go slowly, so that the motor stops in the right place.
print_dot:	ld a,d
		dec a
		jr nz,full_speed
		ld a,e
		cp 6
		ld a,2*MOTOR_SLOW
		jr nc,dot_ready
full_speed:	xor a
dot_ready:	rl c
		rra
		push af
await_encoder:	in a,(PORT_PRINTER)
		rra
		jr nc,await_encoder
		pop af
		out (PORT_PRINTER),a
		ret
