"""What OpenVINO is told about this processor."""

import platform


def is_x86() -> bool:
    return platform.machine().lower() in ("x86_64", "amd64")


def openvino_options() -> dict[str, str]:
    """For every network.

    On Arm OpenVINO would compute in float16, whose range is narrower than that of the float32 and bfloat16 that
    readreel was measured in.
    """
    return {"ENABLE_CPU_PINNING": "NO"} | ({} if is_x86() else {"INFERENCE_PRECISION_HINT": "f32"})


def openvino_identity() -> list[object]:
    """What a compiled network is good for: this OpenVINO on this processor."""
    import openvino as ov

    core, properties = ov.Core(), ("FULL_DEVICE_NAME", "OPTIMIZATION_CAPABILITIES")
    return [ov.__version__, *(core.get_property("CPU", name) for name in properties)]
