// swapcontext makes a system call, which would take longer than most threads do. The frame pointer of a thread starts
// as null, and its return address as undefined, so that every walk up its stack ends here.
#include "simt/stacks.h"

#if defined(__x86_64__)
asm(R"(
  .macro asc_leave
  push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
  mov %rsp, (%rdi)
  .endm
  .macro asc_arrive
  pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
  ret
  .endm
  .pushsection .text
  .globl asc_call_on_stack, asc_switch_stack
  .hidden asc_call_on_stack, asc_switch_stack
asc_call_on_stack:
  .cfi_startproc
  .cfi_undefined %rip
  asc_leave
  mov %rdi, %rbx
  mov %rsi, %rsp
  xor %ebp, %ebp
  mov %rcx, %rdi
  call *%rdx
  mov (%rbx), %rsp
  asc_arrive
asc_switch_stack:
  asc_leave
  mov %rsi, %rsp
  asc_arrive
  .cfi_endproc
  .popsection
)");
#elif defined(__aarch64__)
asm(R"(
  .macro asc_registers op
  \op x19, x20, [sp, 0]; \op x21, x22, [sp, 16]; \op x23, x24, [sp, 32]; \op x25, x26, [sp, 48]
  \op x27, x28, [sp, 64]; \op x29, x30, [sp, 80]
  \op d8, d9, [sp, 96]; \op d10, d11, [sp, 112]; \op d12, d13, [sp, 128]; \op d14, d15, [sp, 144]
  .endm
  .macro asc_leave
  sub sp, sp, 160
  asc_registers stp
  mov x9, sp
  str x9, [x0]
  .endm
  .macro asc_arrive
  asc_registers ldp
  add sp, sp, 160
  ret
  .endm
  .pushsection .text
  .balign 4
  .globl asc_call_on_stack, asc_switch_stack
  .hidden asc_call_on_stack, asc_switch_stack
asc_call_on_stack:
  .cfi_startproc
  .cfi_undefined x30
  asc_leave
  mov x19, x0
  mov sp, x1
  mov x29, xzr
  mov x0, x3
  blr x2
  ldr x9, [x19]
  mov sp, x9
  asc_arrive
asc_switch_stack:
  asc_leave
  mov sp, x1
  asc_arrive
  .cfi_endproc
  .popsection
)");
#else
#error "x86-64, aarch64"
#endif
