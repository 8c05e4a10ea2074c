"""The one aclnn call path. CANN and the emulator both lie beneath it, behind `runtime.Runtime`."""
