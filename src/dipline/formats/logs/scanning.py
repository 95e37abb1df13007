"""Parse a file once, into the cache."""

from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.logs import cache
from dipline.formats.logs.found import LogFile, mapped_log
from dipline.formats.logs.read_csv import read_csv
from dipline.formats.logs.read_las import read_las
from dipline.formats.logs.store import parse
from dipline.formats.text import open_text
from dipline.progress import Progress, no_progress

_DLIS_SUFFIXES = (".dlis", ".dls")
_PICTURE_SUFFIXES = (".png", ".tif", ".tiff", ".jpg", ".jpeg", ".bmp")
LOG_SUFFIXES = (*_DLIS_SUFFIXES, ".las", ".csv", ".tsv", ".txt", ".asc", ".wai", *_PICTURE_SUFFIXES)


def scan_log(path: Path, progress: Progress = no_progress) -> LogFile:
    """The images in a file, whether or not it gives their geometry. Slow only the first time."""
    fingerprint = cache.fingerprint(path)
    key = cache.key_of(path, fingerprint)
    for folder, manifest in cache.entries(key):
        try:
            return mapped_log(path, fingerprint, folder, manifest)
        except (OSError, ValueError):  # some of its files are gone or cut short
            cache.discard(folder)
    with cache.new_entry(key) as folder:
        try:
            with cache.flushing(folder):
                manifest = _parse(path, folder, progress)
        except DiplineError as error:
            if str(error).startswith(f"{path.name} "):
                raise
            raise DiplineError(f"{path.name}: {error}") from error
        if cache.key_of(path, fingerprint) != key:
            raise DiplineError(f"{path.name} changed while it was being read. Open it again once it is complete.")
        cache.finish(folder, manifest)
        log_file = mapped_log(path, fingerprint, folder, manifest)
    cache.trim()
    return log_file


def _parse(path: Path, folder: Path, progress: Progress) -> cache.Manifest:
    """Modules are imported only for a file that needs them."""
    suffix = path.suffix.lower()
    if suffix in _DLIS_SUFFIXES:
        from dipline.formats.logs.apart import parse_dlis

        return parse_dlis(path, folder, progress)
    if suffix in _PICTURE_SUFFIXES:
        from dipline.formats.logs.read_picture import read_picture

        return parse(read_picture, path, folder, progress)
    with open_text(path) as stream:
        head = stream.read(1 << 14).upper()
    return parse(read_las if suffix == ".las" or "\n~V" in f"\n{head}" else read_csv, path, folder, progress)
