# Nothing is installed or downloaded, and none of your files is touched.


def _check_versions() -> None:
    import re
    from importlib.metadata import PackageNotFoundError, version

    tested = {"PyMC": ("5.28", "7"), "ArviZ": ("0.22", "2")}  # from, and up to

    def release(text: str) -> list[int]:
        return [int(number) for number in re.findall(r"\d+", text)]

    way_back = (
        'run  %pip install "pymc==5.28.5" "arviz==0.22.0"  in a new cell and restart the kernel'
    )
    for package, (oldest, too_new) in tested.items():
        try:
            found = version(package)
        except PackageNotFoundError:
            print(f"{package} is not installed. To get it, {way_back}.")
            continue
        if not release(oldest) <= release(found) < release(too_new):
            print(
                f"This is {package} {found}; the notebook was tested from version {oldest} to "
                f"before {too_new}. If a cell fails, {way_back}. On Colab you can instead "
                "choose another runtime version under Runtime > Change runtime type."
            )


def _unpack_helpers(packed: str) -> None:
    import atexit
    import base64
    import io
    import shutil
    import sys
    import tempfile
    import zipfile
    import zlib

    archive = base64.b64decode(packed)
    prefix = f"bread-and-water-{zlib.crc32(archive):08x}-"
    # On a second run keep the same folder, and with it whatever `helpers` has remembered.
    folder = next((path for path in sys.path if prefix in str(path)), None)
    if folder is None:
        folder = tempfile.mkdtemp(prefix=prefix)
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        sys.path.insert(0, folder)
        for module in [name for name in sys.modules if name.split(".")[0] == "helpers"]:
            del sys.modules[module]
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
