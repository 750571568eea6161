"""Mixed precision, where the hardware has it."""

import torch
from torch import Tensor


def half_type(device: torch.device) -> torch.dtype | None:
    if device.type == "cuda":
        return torch.bfloat16 if torch.cuda.is_bf16_supported(including_emulation=False) else torch.float16
    # Emulated bf16 is many times slower than float32.
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else None


def mixed_precision(device: torch.device, wanted: bool) -> torch.autocast:
    half = half_type(device) if wanted else None
    return torch.autocast(device.type, half, enabled=half is not None)


def in_working_precision(values: Tensor) -> Tensor:
    """One float32 operand would turn every later sum and product back into float32."""
    device = values.device.type
    return values.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else values
