import torch
from torch import nn

from predictor.networks.layers import rounded_up, run_together, strongest, tanh


def test_grus_stepped_together_give_what_each_gives_alone():
    torch.manual_seed(0)
    grus, inputs, starts = [nn.GRU(5, 3) for _ in range(4)], torch.randn(4, 6, 2, 5), torch.randn(4, 1, 3)
    alone = [gru(own, start.expand(1, 2, 3))[0] for gru, own, start in zip(grus, inputs, starts, strict=True)]
    torch.testing.assert_close(run_together(grus, inputs, starts), torch.stack(alone))


def test_the_quick_forms_match_torchs():
    values = torch.randn(7, 5, 3, generator=torch.Generator().manual_seed(0)) * 5
    torch.testing.assert_close(tanh(values), values.tanh())
    torch.testing.assert_close(strongest(values), values.amax(dim=0))


def test_sizes_are_rounded_to_few_and_close_ones():
    assert all(size <= rounded_up(size, 4) <= 1.25 * size + 1 for size in range(1, 2000))
    assert {rounded_up(size, 4) for size in range(513, 1025)} == {640, 768, 896, 1024}
