"""Random numbers and textures for a batch of patches. Each patch draws its own."""

import math

import torch
from torch import Tensor

from dipline.training.curves import COLUMNS, ROWS, azimuths_rad, row_basis


class Dice:
    """A draw has shape [patches, *shape], and by default [patches, 1, 1], which spreads over an image."""

    def __init__(self, patches: int, seed: int, device: str) -> None:
        self.patches, self.device = patches, device
        self._generator = torch.Generator(device).manual_seed(seed)
        self.theta = azimuths_rad(COLUMNS).to(device)
        self.basis = row_basis(COLUMNS).to(device)
        self.row = torch.arange(ROWS, device=device, dtype=torch.float32)[:, None]
        self._down = torch.fft.fftfreq(ROWS, device=device)[:, None]
        self._around = torch.fft.rfftfreq(COLUMNS, device=device)

    def uniform(self, low: float, high: float, *shape: int) -> Tensor:
        size = (self.patches, *(shape or (1, 1)))
        return low + (high - low) * torch.rand(size, generator=self._generator, device=self.device)

    def normal(self, *shape: int) -> Tensor:
        return torch.randn((self.patches, *(shape or (1, 1))), generator=self._generator, device=self.device)

    def spread(self, low: float, high: float, *shape: int) -> Tensor:
        """Uniform in the logarithm."""
        return self.uniform(math.log(low), math.log(high), *shape).exp()

    def chance(self, probability: float, *shape: int) -> Tensor:
        """1 or 0."""
        return (self.uniform(0, 1, *shape) < probability).float()

    def either(self, probability: float, rare: Tensor | float, usual: Tensor | float, *shape: int) -> Tensor:
        return torch.where(self.chance(probability, *shape) > 0, rare, usual)

    def blurred(self, image: Tensor, down_px: Tensor | float, around_px: Tensor | float) -> Tensor:
        return torch.fft.irfft2(torch.fft.rfft2(image) * self._blur(down_px, around_px), (ROWS, COLUMNS))

    def smooth(self, down_px: Tensor | float, around_px: Tensor | float) -> Tensor:
        """An image of blurred noise, of unit variance."""
        return self._noise(self._blur(down_px, around_px))

    def fractal(self) -> Tensor:
        """An image of noise at all scales, of unit variance."""
        radius = ((self._down * self.spread(0.3, 2)) ** 2 + self._around**2 + self.spread(0.005, 0.05) ** 2).sqrt()
        return self._noise(radius ** -self.uniform(0.5, 1.8))

    def along(self, image: Tensor, rows: Tensor) -> Tensor:
        """Each column of an image, read at these rows. Its bottom joins its top, as that of any noise here does."""
        low = rows.floor()
        above, below = (image.gather(1, (low.long() + step) % ROWS) for step in (0, 1))
        return torch.lerp(above, below, rows - low)

    def ripple(self, count: int, first: int, last: int) -> Tensor:
        """[patches, count, COLUMNS] of unit variance, from these harmonics. From 2 up they leave a fit unchanged."""
        harmonic = torch.arange(first, last + 1, device=self.device)
        waves = torch.cat([(harmonic[:, None] * self.theta).cos(), (harmonic[:, None] * self.theta).sin()])
        fall = (harmonic ** -self.uniform(1, 2.2)).repeat(1, 1, 2)
        return (self.normal(count, len(waves)) * fall) @ waves * (2 / fall.square().sum(-1, keepdim=True)).sqrt()

    def tilt(self, amplitude_px: Tensor) -> Tensor:
        """(a, b) of this amplitude, in any direction."""
        phase = self.uniform(0, 2 * math.pi, *amplitude_px.shape[1:])
        return torch.cat([amplitude_px * phase.cos(), amplitude_px * phase.sin()], -1)

    def _blur(self, down_px: Tensor | float, around_px: Tensor | float) -> Tensor:
        down, around = (
            (-2 * math.pi**2 * each.square()).clamp(min=-30).exp()  # any smaller would be subnormal, and slow
            for each in (self._down * down_px, self._around * around_px)
        )
        return down * around

    def _noise(self, response: Tensor) -> Tensor:
        spectrum = torch.view_as_complex(self.normal(ROWS, len(self._around), 2)) * response
        spectrum[:, 0, 0] = 0
        lines = torch.fft.ifft(spectrum, dim=1, norm="ortho")
        lines.imag[..., :: COLUMNS // 2] = 0  # as in any real image's spectrum; CUDA's result is undefined otherwise
        image = torch.fft.irfft(lines, COLUMNS, norm="ortho")
        return image / (image.square().mean((1, 2), keepdim=True).sqrt() + 1e-12)
