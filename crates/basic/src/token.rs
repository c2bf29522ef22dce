//! Keywords, which BASIC stores as one code each.

macro_rules! tokens {
    ($($name:ident = $code:literal $spelling:literal),* $(,)?) => {
        $(pub const $name: u8 = $code;)*

        /// Every keyword's code and spelling.
        pub const ALL: &[(u8, &str)] = &[$(($code, $spelling)),*];

        /// How a keyword is spelled, without the spaces that a listing puts around it.
        pub const fn spelling(code: u8) -> Option<&'static str> {
            match code {
                $($code => Some($spelling),)*
                _ => None,
            }
        }
    };
}

tokens! {
    RND = 64 "RND", INKEY = 65 "INKEY$", PI = 66 "PI",
    QUOTE_IMAGE = 192 "\"\"", AT = 193 "AT", TAB = 194 "TAB",
    CODE = 196 "CODE", VAL = 197 "VAL", LEN = 198 "LEN", SIN = 199 "SIN",
    COS = 200 "COS", TAN = 201 "TAN", ASN = 202 "ASN", ACS = 203 "ACS",
    ATN = 204 "ATN", LN = 205 "LN", EXP = 206 "EXP", INT = 207 "INT",
    SQR = 208 "SQR", SGN = 209 "SGN", ABS = 210 "ABS", PEEK = 211 "PEEK",
    USR = 212 "USR", STR = 213 "STR$", CHR = 214 "CHR$", NOT = 215 "NOT",
    POWER = 216 "**", OR = 217 "OR", AND = 218 "AND", LESS_OR_EQUAL = 219 "<=",
    GREATER_OR_EQUAL = 220 ">=", NOT_EQUAL = 221 "<>", THEN = 222 "THEN", TO = 223 "TO",
    STEP = 224 "STEP", LPRINT = 225 "LPRINT", LLIST = 226 "LLIST", STOP = 227 "STOP",
    SLOW = 228 "SLOW", FAST = 229 "FAST", NEW = 230 "NEW", SCROLL = 231 "SCROLL",
    CONT = 232 "CONT", DIM = 233 "DIM", REM = 234 "REM", FOR = 235 "FOR",
    GOTO = 236 "GOTO", GOSUB = 237 "GOSUB", INPUT = 238 "INPUT", LOAD = 239 "LOAD",
    LIST = 240 "LIST", LET = 241 "LET", PAUSE = 242 "PAUSE", NEXT = 243 "NEXT",
    POKE = 244 "POKE", PRINT = 245 "PRINT", PLOT = 246 "PLOT", RUN = 247 "RUN",
    SAVE = 248 "SAVE", RAND = 249 "RAND", IF = 250 "IF", CLS = 251 "CLS",
    UNPLOT = 252 "UNPLOT", CLEAR = 253 "CLEAR", RETURN = 254 "RETURN", COPY = 255 "COPY",
}

/// Whether the keyword begins a statement.
pub const fn is_command(code: u8) -> bool {
    code >= LPRINT
}

/// Whether LIST puts a space before the keyword, unless one is already there.
pub const fn has_space_before(code: u8) -> bool {
    matches!(code, OR | AND | THEN..)
}

/// Whether LIST puts a space after the keyword.
pub const fn has_space_after(code: u8) -> bool {
    matches!(code, AT | TAB | CODE..=NOT) || has_space_before(code)
}
