"""Parse a file once, into the cache."""

from dataclasses import asdict
from pathlib import Path

from dipline.errors import DiplineError
from dipline.formats.logs import cache
from dipline.formats.logs.channels import LogFile, mapped_log
from dipline.formats.logs.questions import ParseOptions, naming_file
from dipline.formats.logs.store import parse
from dipline.image_log import LogOptions
from dipline.plugins.registry import Plugin, plugins
from dipline.progress import Progress, no_progress


def log_suffixes() -> list[str]:
    return [f".{reader.name}" for reader in plugins("readers") if reader.problem is None]


def reader_of(path: Path) -> Plugin:
    """The one named by the longest ending of the file's name. A file that none claims may still be text."""
    claims = [reader for reader in plugins("readers") if path.name.lower().endswith(f".{reader.name}")]
    return max(claims, key=lambda reader: len(reader.name)) if claims else reader_of(path.with_name("log.txt"))


def scan_log(path: Path, progress: Progress = no_progress, options: LogOptions | None = None) -> LogFile:
    """The images in a file, whether or not it gives their geometry. Slow only the first time.

    Raises ScanQuestion where the file can be parsed in several ways, and the `options` do not say which.
    """
    parse_options = ParseOptions.of(options or LogOptions())
    fingerprint = cache.fingerprint(path)
    reader = reader_of(path)
    reader.load()
    key = cache.key_of(path, fingerprint, reader.revision)
    for folder, manifest in cache.entries(key, asdict(parse_options)):
        try:
            return mapped_log(path, fingerprint, folder, manifest)
        except (OSError, ValueError):  # some of its files are gone or cut short
            cache.discard(folder)
    with cache.new_entry(key) as folder:
        try:
            with cache.flushing(folder):
                manifest = _parse(reader, path, folder, parse_options, progress)
        except DiplineError as error:
            raise naming_file(error, path.name) from None
        if cache.key_of(path, fingerprint, reader.revision) != key:
            raise DiplineError(f"{path.name} changed while it was being read. Open it again once it is complete.")
        cache.finish(folder, manifest)
        log_file = mapped_log(path, fingerprint, folder, manifest)
    cache.trim()
    return log_file


def _parse(reader: Plugin, path: Path, folder: Path, options: ParseOptions, progress: Progress) -> cache.Manifest:
    if reader.load().isolated:
        from dipline.formats.logs.child_process import parse_in_child

        return parse_in_child(reader, path, folder, options, progress)
    return parse(reader, path, folder, options, progress)
