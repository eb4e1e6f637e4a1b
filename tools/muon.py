"""Muon (Keller Jordan and others, 2024), with which a convolution learns in fewer steps.

PyTorch's own takes no kernels, and computes in 16 bits, which is slow on a processor.
"""

import torch
from torch import Tensor, nn

_DECAY, _MOMENTUM = 0.05, 0.9
_POLYNOMIAL = 3.4445, -4.775, 2.0315


class Muon(torch.optim.AdamW):
    """For the kernels of the hidden layers. The other weights are left to AdamW."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__(network.parameters(), weight_decay=_DECAY, fused=True)
        hidden = [weights for weights in network.parameters() if weights.dim() > 1][:-1]
        self._momenta = {each: torch.zeros_like(each) for each in hidden if each.dim() == 4}

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        rate = self.param_groups[0]["lr"]
        for kernel, momentum in self._momenta.items():
            slope, kernel.grad = kernel.grad, None
            momentum.lerp_(slope, 1 - _MOMENTUM)
            way = _orthogonal(slope.lerp(momentum, _MOMENTUM).flatten(1))
            size = 0.2 * way.shape[1] ** 0.5  # As large as a step of AdamW.
            kernel.mul_(1 - _DECAY * rate).sub_(way.view(kernel.shape), alpha=size * rate)
        super().step()


def _orthogonal(matrix: Tensor) -> Tensor:
    """Nearly, by five Newton-Schulz steps."""
    a, b, c = _POLYNOMIAL
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        square = matrix @ matrix.T
        matrix = torch.addmm(matrix, b * square + c * square @ square, matrix, beta=a)
    return matrix
