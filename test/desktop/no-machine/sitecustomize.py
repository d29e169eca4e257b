"""Lets OSWorld's own code run with no virtual machine, against the guest at GUEST_ADDRESS."""
import builtins
import os
import sys
from unittest.mock import MagicMock

real_import = builtins.__import__


def import_or_mock(name, scope=None, *rest, **named):
    """It imports every library that any of its tasks needs. Those that are not installed are mocked."""
    try:
        return real_import(name, scope, *rest, **named)
    except ModuleNotFoundError:
        if name.startswith("desktop_env") or not (scope or {}).get("__name__", "").startswith("desktop_env"):
            raise
        return MagicMock()


builtins.__import__ = import_or_mock
sys.modules["gymnasium"] = MagicMock(Env=object)

from desktop_env import providers

provider = MagicMock()
# After the server's port come those of Chromium, VNC and VLC.
provider.get_ip_address.return_value = f"{os.environ['GUEST_ADDRESS']}:0:0:0"
providers.create_vm_manager_and_provider = lambda *_, **__: (MagicMock(), provider)
