"""Text recognition. The picture stays in memory."""

from Foundation import NSData
from Vision import VNImageRequestHandler, VNRecognizeTextRequest, VNRequestTextRecognitionLevelAccurate

from safety.desktop.macos.native.pool import pooled


@pooled
def recognise(png: bytes) -> list[tuple[str, tuple[float, float, float, float]]]:
    request = VNRecognizeTextRequest.alloc().init()
    request.setRecognitionLevel_(VNRequestTextRecognitionLevelAccurate)
    request.setAutomaticallyDetectsLanguage_(True)
    data = NSData.dataWithBytes_length_(png, len(png))
    handler = VNImageRequestHandler.alloc().initWithData_options_(data, None)
    succeeded, _ = handler.performRequests_error_([request], None)
    found = []
    for line in (request.results() or ()) if succeeded else ():
        box = line.boundingBox()
        place = (box.origin.x, box.origin.y, box.size.width, box.size.height)
        found += [(str(best.string()), place) for best in line.topCandidates_(1)]
    return found
