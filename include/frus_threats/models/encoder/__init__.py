"""The fine-tuned encoder. Only network, training and export import PyTorch; scoring needs ONNX Runtime alone."""
