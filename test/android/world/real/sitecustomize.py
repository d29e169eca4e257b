"""Lets AndroidWorld's own code run with no emulator: only its connection to one is replaced, by adb alone."""
import dm_env
from android_env.components import adb_call_parser, adb_controller, config_classes
from android_world.env import android_world_controller, env_launcher, interface


class AdbOnly:
    def __init__(self, console_port, adb_path):
        config = config_classes.AdbControllerConfig(adb_path=adb_path, device_name=f"emulator-{console_port}")
        self.execute_adb_call = adb_call_parser.AdbCallParser(adb_controller.AdbController(config)).parse

    def reset(self):
        return dm_env.restart({"pixels": None})

    def stats(self):
        return {}

    def close(self):
        pass


env_launcher._get_env = lambda console_port, adb_path, grpc_port: interface.AsyncAndroidEnv(
    android_world_controller.AndroidWorldController(
        AdbOnly(console_port, adb_path), android_world_controller.A11yMethod.NONE
    )
)
