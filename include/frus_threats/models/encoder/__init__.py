"""The fine-tuned encoder. Training and exporting it need the extra `train`; scoring needs ONNX Runtime alone."""
