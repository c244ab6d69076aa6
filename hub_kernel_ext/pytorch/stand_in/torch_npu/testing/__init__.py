"""The test helpers of torch_npu that samples use."""
