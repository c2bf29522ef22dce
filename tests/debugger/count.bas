# The REM holds the code that count.sym names. To see it: disassemble start 17
1 REM \06\03\CD\94\40\10\FB\11\30\75\01\28\00\ED\B0\4E\4F\C9\21\9D\40\34\E5\E1\7E\00\C9\00
10 PRINT USR 16514
