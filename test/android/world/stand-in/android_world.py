"""A stand-in for the parts of AndroidWorld that the bridge uses, with two tasks."""
import subprocess
import sys
from types import SimpleNamespace as Module


class Env:
    def __init__(self, console_port, adb_path):
        self.controller = self
        self.prefix = [adb_path, "-P", "5037", "-s", f"emulator-{console_port}", "shell"]

    def shell(self, command):
        return subprocess.check_output([*self.prefix, *command.split()], text=True).strip()

    def reset(self, go_home):
        self.interaction_cache = ""

    def close(self):
        self.shell("closed")


class SystemWifiTurnOn:
    goal, app_names, start_on_home_screen, initialized = "Turn wifi on.", ("settings",), True, False

    def initialize_task(self, env):
        print("Setting up")
        self.initialized = True
        env.shell("svc wifi disable")

    def is_successful(self, env):
        return env.shell("settings get global wifi_on") == "1"

    def tear_down(self, env):
        env.shell("torn down")


class Question(SystemWifiTurnOn):
    goal = "What is the {network} called?"

    def is_successful(self, env):
        return env.interaction_cache == "Zoë's $(net)"


class TaskRegistry:
    ANDROID_WORLD_FAMILY = "android_world"

    def get_registry(self, family):
        return {task.__name__: task for task in (SystemWifiTurnOn, Question)}


registry = Module(TaskRegistry=TaskRegistry)
suite_utils = Module(create_suite=lambda tasks, count, seed, env: {name: [tasks[name]()] * count for name in tasks})
sys.modules["android_world.env"] = Module(
    adb_utils=Module(get_all_package_names=lambda env: ["com.example"]), env_launcher=Module(load_and_setup_env=Env)
)
