# Writes SYMBOL.c, which holds the text of the file ASSET as the array SYMBOL.
file(READ "${ASSET}" hex HEX)
string(REGEX REPLACE "(..)" "'\\\\x\\1'," characters "${hex}")
file(WRITE "${SYMBOL}.c" "extern const char ${SYMBOL}[];\nconst char ${SYMBOL}[] = {${characters} 0};\n")
