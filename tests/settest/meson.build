unit_tests += {'settest': ['ld_spectrum', 'set_test', 'simd']}

emulation = []
if host_machine.cpu_family() == 'x86_64' and cc.has_header('simde/x86/avx512/dpwssd.h')
  emulation = declare_dependency(
    compile_args: '-DLC_EMULATE_AVX512',
    link_with: static_library(
      'emulated_vnni',
      '../../src/settest/simd_avx512_vnni.c',
      c_args: ['-DLC_EMULATE_AVX512', '-Wno-psabi'],
      dependencies: locinet_library,
      build_by_default: false,
    ),
  )
endif
test_support += {'settest': emulation}
unit_test_helpers += {'settest': files('problem.c')}
