from hub_kernel_ext.cli import main

main()
