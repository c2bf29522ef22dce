; Memory above the system variables is one run: program, display file,
; variables, edit line, workspace, calculator stack. This opens and closes gaps
; in it, and steps through lines and variables.

; What must stay free below the machine stack, for calls and interrupts.
STACK_RESERVE	equ 28

; Report 4 unless BC more bytes fit. DE = STKEND + BC. Keeps A and BC.
		PINNED test_room, 0EC5h
		ld hl,(STKEND)
		ENTRY 0EC8h		; the same, measuring from HL
		add hl,bc
		ex de,hl
		ld hl,STACK_RESERVE
		jr c,report_no_room
		add hl,de
		jr c,report_no_room
		sbc hl,sp
		ret c
report_no_room:	REPORT 4

; Inserts A before the byte at HL, and leaves HL at that byte. Keeps BC and DE.
		PIECE insert_byte
		push bc
		push de
		push af
		push hl
		ld bc,1
		call test_room		; from here, so that a report can use the last bytes
		pop hl
		call open_gap
		pop af
		pop de
		pop bc
		ld (hl),a
		inc hl
		ret

; Moves everything from HL up by BC bytes; pointers above HL follow. The byte at
; HL is then in both places, so the gap can be taken to start there or after it.
; Keeps HL and BC.
		PIECE make_room
		push hl
		call test_room
		pop hl
open_gap:	push bc
		push hl
		ex de,hl
		ld hl,(STKEND)
		push hl
		add hl,bc
		ex (sp),hl
		ex de,hl
		call distance
		inc bc
		ex de,hl
		pop de
		lddr
		pop de
		pop bc
; Adds BC to each pointer that is above DE. HL = DE.
move_pointers:	ld hl,D_FILE
move_pointer:	ld a,e
		sub (hl)
		inc hl
		ld a,d
		sbc a,(hl)
		jr nc,pointer_moved
		dec hl
		ld a,(hl)
		add a,c
		ld (hl),a
		inc hl
		ld a,(hl)
		adc a,b
		ld (hl),a
pointer_moved:	inc hl
		ld a,l
		cp low (STKEND+2)
		jr nz,move_pointer
		ex de,hl
		ret

; Removes the line or variable at HL. This and the next two keep HL.
remove_item:	call next_item
; Removes from HL up to DE.
remove_span:	call distance
; Removes BC bytes at HL.
remove_bytes:	push hl
		push bc
		add hl,bc
		ld de,(STKEND)
		call distance
		inc bc
		pop de
		ex (sp),hl
		ex de,hl
		ex (sp),hl		; DE = the start, HL = the end, the count stacked
		push de
		ldir
		pop de
		pop bc
		xor a
		sub c
		ld c,a
		sbc a,a
		sub b
		ld b,a
		jr move_pointers

; DE = BC new bytes at the end of the workspace. Keeps BC.
		PIECE grow_workspace
		ld hl,(E_LINE)		; an empty workspace must not move off its start
		push hl
		ld hl,(STKBOT)
		dec hl
		call make_room
		inc hl
		ex de,hl
		pop hl
		ld (E_LINE),hl
		ret

; RUN, with the line number in BC, and CLEAR.
		FIXED do_run, 149Ah-3
		call do_goto
		ENTRY 149Ah
do_clear:	ld hl,(VARS)
		ENTRY 149Dh		; the same, ending the variables at HL
		ld (hl),80h
		inc hl
		ld (E_LINE),hl
; Empties the edit line, workspace and calculator stack. Keeps BC and DE.
clear_workspace:
		ld hl,MEMBOT
		ld (MEM),hl
		ld hl,(E_LINE)
end_workspace:	ld (STKBOT),hl
		ld (STKEND),hl
		ret

		FIXED skip_line, 09D8h-11
		push bc
		call next_item
		ex de,hl
		ld a,(iy+0)		; spent to keep the pace of GOTO
		pop bc
		jr test_line
; HL = the line numbered HL, or else the next one or the end of the program.
; DE = the line before. Z if the number is exact.
		ENTRY 09D8h
find_line:	ld b,h
		ld c,l
		ld hl,PROGRAM
		ld d,h
		ld e,l
test_line:	ld a,3Fh
		sub (hl)
		ret c
		ld a,(hl)
		cp b
		jr c,skip_line
		ret nz
		inc hl
		ld a,(hl)
		dec hl
		cp c
		jr c,skip_line
		ret

; HL = a line or variable. DE = the next one, BC = the length. Keeps HL.
		PINNED next_item, 09F2h
		push hl
		ld a,(hl)
		cp 40h
		jr c,line_length
		bit 5,a
		jr z,stated_length
		ld bc,5
		add a,a
		jr nc,add_length	; a number
		jp p,long_name
		ld c,17			; a FOR variable
		jr add_length
long_name:	inc hl
		bit 7,(hl)
		jr z,long_name
		jr add_length
line_length:	inc hl
stated_length:	inc hl
		ld c,(hl)
		inc hl
		ld b,(hl)
add_length:	inc hl
		add hl,bc
		ex de,hl
		pop hl
; BC = DE - HL.
distance:	ld a,e
		sub l
		ld c,a
		ld a,d
		sbc a,h
		ld b,a
		ret

; Pops the calculator stack into A, E, D, C, B: for a string, DE = address and
; BC = length. HL = STKEND.
		PINNED stk_fetch, 13F8h
		ld hl,(STKEND)
		dec hl
		ld b,(hl)
		dec hl
		ld c,(hl)
		dec hl
		ld d,(hl)
		dec hl
		ld e,(hl)
		dec hl
		ld a,(hl)
		ld (STKEND),hl
		ret

; Pops a number to HL.
		PIECE pop_number
		ld bc,5
; Pops BC bytes of the calculator stack to HL, and leaves HL past them.
pop_bytes:	ex de,hl
		ld hl,(STKEND)
		and a
		sbc hl,bc
		ld (STKEND),hl
		ldir
		ex de,hl
		ret

; HL = HL + DE * BC, or report 4 if that is too large for a size. Keeps BC.
		PIECE multiply_add
		push hl
		ld hl,0
		ld a,16
product_bit:	add hl,hl
		jr c,too_large
		ex de,hl
		add hl,hl
		ex de,hl
		jr nc,bit_multiplied
		add hl,bc
		jr c,too_large
bit_multiplied:	dec a
		jr nz,product_bit
		pop de
		add hl,de
		ret nc
too_large:	REPORT 4
