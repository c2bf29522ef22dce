; Programs call about sixty fixed addresses scattered through the ROM, but the
; source is ordered by job. So code is written in pieces, and build.sh packs the
; movable ones into the gaps between the fixed ones. A piece runs to the start
; of the next; it must not fall out of its end or JR into another.
;
; build.sh assembles twice. The first time (MEASURING) movable pieces lie far
; apart outside the ROM, which also makes a JR between two of them an error.

piece_count	defl 0
piece_scratch	defl 2000h
piece_start	defl 0

; Notes where the previous piece ended, for the packer.
END_PIECE	macro name
size_before_##name	equ $-piece_start
order_of_##name	equ piece_count
piece_count	defl piece_count+1
piece_scratch	defl piece_scratch+$-piece_start+130
		endm

; Starts a piece that may lie anywhere, and labels it.
PIECE		macro name
		END_PIECE name
		if MEASURING
		org piece_scratch
		else
		org place_of_##name
		endif
piece_start	defl $
name:
		endm

; Starts a piece at a fixed address, and labels it.
FIXED		macro name, address
		END_PIECE name
pin_of_##name	equ address
		org address
piece_start	defl $
name:
		endm

; Starts a piece at an address that programs call.
PINNED		macro name, address
		FIXED name, address
		ENTRY address
		endm

; Checks that a fixed piece has reached an address that programs call, and lists it.
ENTRY		macro address
entry_at_##address	equ address
		if $ != address
		.error entry point is not at its address
		endif
		endm
