/* The vector table must be at 0, where there is too little room for the code. */
MEMORY {
  FLASH : ORIGIN = 0x00000000, LENGTH = 18M
  RAM : ORIGIN = 0x20000000, LENGTH = 512K
}
_stext = 0x01000000;
