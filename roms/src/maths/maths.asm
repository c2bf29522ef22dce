; Numbers, strings and the calculator. See docs/firmware-arithmetic.md.
;
; A number is five bytes: an exponent (0 for zero, else biased by 128), then a
; 32-bit mantissa in [1/2, 1), high byte first, whose top bit gives way to the
; sign. A string is one unused byte, an address and a length. Both live on the
; calculator stack, which ends at STKEND.
;
; Everything here may change AF, BC, DE, HL, BC', DE' and the calculator's
; memories, and keeps HL'.

		include "maths/calculator.asm"
		include "maths/stack.asm"
		include "maths/arithmetic.asm"
		include "maths/integers.asm"
		include "maths/logic.asm"
		include "maths/strings.asm"
		include "maths/series.asm"
		include "maths/trigonometry.asm"
		include "maths/powers.asm"
		include "maths/read_number.asm"
		include "maths/print_number.asm"
