"""Linear algebra on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import scipy.linalg  # noqa: F401 (it loads the BLAS of SciPy)
from threadpoolctl import ThreadpoolController

# Looking for the libraries takes longer than a fit, so it is done once, after they have loaded.
_libraries = cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """NumPy and SciPy each bring a BLAS, whose idle threads spin while the other works.

    A fit alternates between the two, and is several times faster on one thread. Its last digits
    then do not depend on the number of cores either.
    """
    with _libraries().limit(limits=1, user_api="blas"):
        yield
