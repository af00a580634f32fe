/* 32 KiB of flash and 16 KiB of RAM. The linker refuses an image that needs more.
   The stack lies at the bottom of RAM, so that overflowing it faults instead of overwriting the heap. */
MEMORY
{
  FLASH : ORIGIN = 0x00000000, LENGTH = 32K
  STACK : ORIGIN = 0x20000000, LENGTH = 8K
  RAM   : ORIGIN = 0x20002000, LENGTH = 8K
}
_stack_start = ORIGIN(STACK) + LENGTH(STACK);
_stack_end = ORIGIN(STACK);
