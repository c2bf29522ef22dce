; System variables, ports, reports and character codes.

SYSVARS		equ 4000h		; always in IY
ERR_NR		equ 4000h		; report number less 1; FFh if all is well
FLAGS		equ 4001h
ERR_SP		equ 4002h		; the stack level to which an error returns
RAMTOP		equ 4004h
MODE		equ 4006h		; 0, or 1 for the F cursor, or 4 for G
PPC		equ 4007h		; number of the running line
VERSN		equ 4009h		; the first byte on tape
E_PPC		equ 400Ah		; number of the line marked > in listings
D_FILE		equ 400Ch		; D_FILE to STKEND follow memory as it moves
DF_CC		equ 400Eh		; address of the print position
VARS		equ 4010h
DEST		equ 4012h		; what an assignment will write to
E_LINE		equ 4014h		; the edit line, then the workspace
CH_ADD		equ 4016h		; the character being interpreted
X_PTR		equ 4018h		; a syntax error; while running, a string in transit
STKBOT		equ 401Ah
STKEND		equ 401Ch
BERG		equ 401Eh
MEM		equ 401Fh		; the calculator's memories
DF_SZ		equ 4022h		; rows in the lower screen
S_TOP		equ 4023h		; number of the top line of the automatic listing
LAST_K		equ 4025h
DEBOUNCE	equ 4027h
MARGIN		equ 4028h		; blank lines above and below the picture
NXTLIN		equ 4029h		; address of the line to run next
OLDPPC		equ 402Bh		; where CONT goes
FLAGX		equ 402Dh
STRLEN		equ 402Eh		; length of a string destination, or a name byte
T_ADDR		equ 4030h		; scratch for PLOT, INPUT and reports
SEED		equ 4032h
FRAMES		equ 4034h
COORDS		equ 4036h
PR_CC		equ 4038h		; low byte of the place in PRBUFF; bit 7 if empty
S_POSN		equ 4039h		; 33 - column, then 24 - row
CDFLAG		equ 403Bh
PRBUFF		equ 403Ch
MEMBOT		equ 405Dh
PROGRAM		equ 407Dh

; Offsets from IY.
oFLAGS		equ FLAGS-SYSVARS
oMODE		equ MODE-SYSVARS
oPPC		equ PPC-SYSVARS
oCH_ADD		equ CH_ADD-SYSVARS
oX_PTR		equ X_PTR-SYSVARS
oDF_SZ		equ DF_SZ-SYSVARS
oDEBOUNCE	equ DEBOUNCE-SYSVARS
oMARGIN		equ MARGIN-SYSVARS
oFLAGX		equ FLAGX-SYSVARS
oSTRLEN		equ STRLEN-SYSVARS
oFRAMES		equ FRAMES-SYSVARS
oPR_CC		equ PR_CC-SYSVARS
oS_POSN		equ S_POSN-SYSVARS
oCDFLAG		equ CDFLAG-SYSVARS

; Bits of FLAGS.
SPACED		equ 0			; a keyword here needs no space before it
TO_PRINTER	equ 1
NUMERIC		equ 6			; the last value was a number (in FLAGX: DEST takes one)
RUNNING		equ 7			; clear while only checking syntax

; Bits of FLAGX.
WHOLE_STRING	equ 0			; DEST is a string variable to replace
NEW_VARIABLE	equ 1			; DEST is the name of a variable to create
INPUTTING	equ 5

; Bits of CDFLAG.
NEW_KEY		equ 0
WANT_SLOW	equ 6
IS_SLOW		equ 7

; Any OUT also ends VSYNC, and reading the keys with the NMI off starts it.
PORT_PRINTER	equ 0FBh
PORT_NMI_OFF	equ 0FDh
PORT_NMI_ON	equ 0FEh
PORT_KEYS	equ 0FEh
PORT_SYNC_OFF	equ 0FFh

; Gives the report with this number.
REPORT		macro number
		rst 8
		db number-1
		endm

; Characters.
QUOTE		equ 0Bh
POUND		equ 0Ch
DOLLAR		equ 0Dh
COLON		equ 0Eh
QUERY		equ 0Fh
OPEN		equ 10h
CLOSE		equ 11h
GREATER		equ 12h
LESS		equ 13h
EQUALS		equ 14h
PLUS		equ 15h
MINUS		equ 16h
STAR		equ 17h
SLASH		equ 18h
SEMICOLON	equ 19h
COMMA		equ 1Ah
POINT		equ 1Bh
_0		equ 1Ch
_1		equ 1Dh
_2		equ 1Eh
_3		equ 1Fh
_4		equ 20h
_5		equ 21h
_6		equ 22h
_7		equ 23h
_8		equ 24h
_9		equ 25h
_A		equ 26h
_B		equ 27h
_C		equ 28h
_D		equ 29h
_E		equ 2Ah
_F		equ 2Bh
_G		equ 2Ch
_H		equ 2Dh
_I		equ 2Eh
_J		equ 2Fh
_K		equ 30h
_L		equ 31h
_M		equ 32h
_N		equ 33h
_O		equ 34h
_P		equ 35h
_Q		equ 36h
_R		equ 37h
_S		equ 38h
_T		equ 39h
_U		equ 3Ah
_V		equ 3Bh
_W		equ 3Ch
_X		equ 3Dh
_Y		equ 3Eh
_Z		equ 3Fh
INVERSE		equ 80h

; Editing keys and markers.
KEY_UP		equ 70h
KEY_DOWN	equ 71h
KEY_LEFT	equ 72h
KEY_RIGHT	equ 73h
KEY_GRAPHICS	equ 74h			; the three mode keys hold MODE in bits 0-2
KEY_EDIT	equ 75h
NEWLINE		equ 76h			; also the HALT that ends a row of the display
KEY_RUBOUT	equ 77h
KEY_NORMAL	equ 78h
KEY_FUNCTION	equ 79h
HIDDEN_NUMBER	equ 7Eh			; five bytes of value follow
CURSOR		equ 7Fh

; Keywords.
T_RND		equ 40h
T_INKEY		equ 41h
T_PI		equ 42h
T_QUOTE_IMAGE	equ 0C0h
T_AT		equ 0C1h
T_TAB		equ 0C2h
T_CODE		equ 0C4h
T_VAL		equ 0C5h
T_LEN		equ 0C6h
T_SIN		equ 0C7h
T_COS		equ 0C8h
T_TAN		equ 0C9h
T_ASN		equ 0CAh
T_ACS		equ 0CBh
T_ATN		equ 0CCh
T_LN		equ 0CDh
T_EXP		equ 0CEh
T_INT		equ 0CFh
T_SQR		equ 0D0h
T_SGN		equ 0D1h
T_ABS		equ 0D2h
T_PEEK		equ 0D3h
T_USR		equ 0D4h
T_STR		equ 0D5h
T_CHR		equ 0D6h
T_NOT		equ 0D7h
T_POWER		equ 0D8h
T_OR		equ 0D9h
T_AND		equ 0DAh
T_AT_MOST	equ 0DBh
T_AT_LEAST	equ 0DCh
T_UNEQUAL	equ 0DDh
T_THEN		equ 0DEh
T_TO		equ 0DFh
T_STEP		equ 0E0h
T_LPRINT	equ 0E1h
T_LLIST		equ 0E2h
T_STOP		equ 0E3h
T_SLOW		equ 0E4h
T_FAST		equ 0E5h
T_NEW		equ 0E6h
T_NEXT		equ 0F3h
