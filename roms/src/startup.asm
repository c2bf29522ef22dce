; Power-on and NEW.

		PINNED do_new, 03C3h
		call stop_display
		ld hl,(RAMTOP)
; Clears RAM up to HL or as far as it goes. Each byte is first marked with its
; page number, top down, so that a mirror or a hole holds the wrong mark.
start_up:	ld d,h
		ld e,l
		ld a,3Fh
mark_ram:	dec hl
		cp h
		jr z,clear_ram
		ld (hl),h
		jr mark_ram
clear_ram:	inc hl
		sbc hl,de
		add hl,de
		jr z,found_ramtop
		ld a,(hl)
		sub h
		jr nz,found_ramtop
		ld (hl),a
		jr clear_ram
found_ramtop:	ld (RAMTOP),hl
		ld sp,hl
		ld hl,GOSUB_STACK_END*256
		push hl
		push hl
		ld (ERR_SP),sp
		pop hl
		ld iy,SYSVARS
; An empty program, a display file of empty rows, and no variables.
		ld hl,PROGRAM+25
		ld (VARS),hl
empty_rows:	dec l
		ld (hl),NEWLINE
		ld a,l
		cp low PROGRAM
		jr nz,empty_rows
		ld (D_FILE),hl
		call do_clear
		call clear_printer_buffer
		call take_error
		im 1
		ld a,font/256
		ld i,a
		call do_slow
		jp list_and_edit
