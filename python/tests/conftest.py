import pytest
import stablehlo_oracle as oracle


@pytest.fixture
def unary():
    """Makes a module whose `@main` takes `%x` and returns `%y`, both of type `!t`."""

    def make(ty, body="%y = stablehlo.optimization_barrier %x : !t"):
        return oracle.Module(f"!t = {ty}\nfunc.func @main(%x: !t) -> !t {{\n{body}\nreturn %y : !t\n}}")

    return make
