"""Random numbers and noise images for a batch of patches. Each patch draws its own."""

import math

import torch
from torch import Tensor

from dipline.training.curves import COLUMNS, ROWS, azimuths_rad, row_basis, slope_basis


class PatchRandom:
    """A seeded generator, with the coordinates of a patch on the same device.

    A draw has shape [patches, *shape]. The default, [patches, 1, 1], broadcasts over each patch's image.
    """

    def __init__(self, patches: int, seed: int, device: str) -> None:
        self.patches = patches
        self.device = device
        self.theta = azimuths_rad(COLUMNS).to(device)
        self.row = torch.arange(ROWS, device=device, dtype=torch.float32)[:, None]
        self.row_basis = row_basis(COLUMNS).to(device)
        self.slope_basis = slope_basis(COLUMNS).to(device)
        self._generator = torch.Generator(device).manual_seed(seed)
        self._frequency_down = torch.fft.fftfreq(ROWS, device=device)[:, None]
        self._frequency_around = torch.fft.rfftfreq(COLUMNS, device=device)

    def uniform(self, low: float, high: float, *shape: int) -> Tensor:
        size = (self.patches, *(shape or (1, 1)))
        return low + (high - low) * torch.rand(size, generator=self._generator, device=self.device)

    def log_uniform(self, low: float, high: float, *shape: int) -> Tensor:
        return self.uniform(math.log(low), math.log(high), *shape).exp()

    def normal(self, *shape: int) -> Tensor:
        size = (self.patches, *(shape or (1, 1)))
        return torch.randn(size, generator=self._generator, device=self.device)

    def bernoulli(self, probability: float, *shape: int) -> Tensor:
        """1 with this probability, or else 0."""
        return (self.uniform(0, 1, *shape) < probability).float()

    def sign(self, *shape: int) -> Tensor:
        return 2 * self.bernoulli(0.5, *shape) - 1

    def either(self, probability: float, rare: Tensor | float, usual: Tensor | float, *shape: int) -> Tensor:
        """`rare` with this probability, or else `usual`."""
        return torch.where(self.bernoulli(probability, *shape) > 0, rare, usual)

    def tilt(self, amplitude_px: Tensor) -> Tensor:
        """A curve's (a, b) with this amplitude, in any direction."""
        phase = self.uniform(0, 2 * math.pi, *amplitude_px.shape[1:])
        return torch.cat([amplitude_px * phase.cos(), amplitude_px * phase.sin()], -1)

    def harmonics(self, count: int, first: int, last: int) -> Tensor:
        """[patches, count, COLUMNS]: wiggles of unit variance. Harmonics from 2 up leave a sinusoid's fit unchanged."""
        harmonic = torch.arange(first, last + 1, device=self.device)
        angle = harmonic[:, None] * self.theta
        waves = torch.cat([angle.cos(), angle.sin()])
        falloff = (harmonic ** -self.uniform(1, 2.2)).repeat(1, 1, 2)
        to_unit_variance = (2 / falloff.square().sum(-1, keepdim=True)).sqrt()
        return (self.normal(count, len(waves)) * falloff) @ waves * to_unit_variance

    def smooth_noise(self, down_px: Tensor | float, around_px: Tensor | float) -> Tensor:
        """An image of blurred noise, of unit variance."""
        return self._filtered_noise(self._gaussian_response(down_px, around_px))

    def fractal_noise(self) -> Tensor:
        """An image of noise at all scales, of unit variance."""
        frequency_down = self._frequency_down * self.log_uniform(0.3, 2)
        lowest = self.log_uniform(0.005, 0.05)
        frequency = (frequency_down**2 + self._frequency_around**2 + lowest**2).sqrt()
        return self._filtered_noise(frequency ** -self.uniform(0.5, 1.8))

    def blur(self, image: Tensor, down_px: Tensor | float, around_px: Tensor | float) -> Tensor:
        spectrum = torch.fft.rfft2(image) * self._gaussian_response(down_px, around_px)
        return torch.fft.irfft2(spectrum, (ROWS, COLUMNS))

    def _gaussian_response(self, down_px: Tensor | float, around_px: Tensor | float) -> Tensor:
        def along_one_axis(cycles: Tensor) -> Tensor:
            return (-2 * math.pi**2 * cycles.square()).clamp(min=-30).exp()  # any smaller would be subnormal, and slow

        return along_one_axis(self._frequency_down * down_px) * along_one_axis(self._frequency_around * around_px)

    def _filtered_noise(self, response: Tensor) -> Tensor:
        spectrum = torch.view_as_complex(self.normal(ROWS, len(self._frequency_around), 2)) * response
        spectrum[:, 0, 0] = 0
        lines = torch.fft.ifft(spectrum, dim=1, norm="ortho")
        lines.imag[..., :: COLUMNS // 2] = 0  # as in any real image's spectrum; CUDA's result is undefined otherwise
        image = torch.fft.irfft(lines, COLUMNS, norm="ortho")
        return image / (image.square().mean((1, 2), keepdim=True).sqrt() + 1e-12)


def sample_rows(image: Tensor, rows: Tensor) -> Tensor:
    """Each column of an image, interpolated at these rows. Its bottom joins its top, as that of any noise here does."""
    low = rows.floor()
    above = image.gather(1, low.long() % ROWS)
    below = image.gather(1, (low.long() + 1) % ROWS)
    return torch.lerp(above, below, rows - low)


def soft_step(value: Tensor, threshold: Tensor | float, sharpness: float = 4) -> Tensor:
    """Near 1 above the threshold, and near 0 below it."""
    return ((value - threshold) * sharpness).sigmoid()
