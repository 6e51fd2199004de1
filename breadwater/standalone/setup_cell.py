# Nothing is installed or downloaded, and none of your files is touched.


def _check_versions() -> None:
    from importlib.metadata import PackageNotFoundError, version

    tested = {"PyMC": ("5", "6"), "ArviZ": ("0", "1")}
    way_back = (
        'run  %pip install "pymc==5.28.5" "arviz==0.22.0"  in a new cell and restart the kernel'
    )
    for package, majors in tested.items():
        try:
            found = version(package)
        except PackageNotFoundError:
            print(f"{package} is not installed. To get it, {way_back}.")
            continue
        if found.split(".")[0] not in majors:
            print(
                f"This is {package} {found}; the notebook was tested with versions "
                f"{' and '.join(majors)}. If a cell fails, {way_back}. On Colab you can instead "
                "choose an earlier runtime version under Runtime > Change runtime type."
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
