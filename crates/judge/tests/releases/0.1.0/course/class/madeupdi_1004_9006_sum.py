raise ValueError("not written yet")
