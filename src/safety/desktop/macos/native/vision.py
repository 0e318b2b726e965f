"""Text recognition. The picture stays in memory."""

import Foundation
import Vision

from safety.desktop.macos.native.pool import pooled


@pooled
def recognise(png: bytes) -> list[tuple[str, tuple[float, float, float, float]]]:
    request = Vision.VNRecognizeTextRequest.alloc().init()
    request.setRecognitionLevel_(Vision.VNRequestTextRecognitionLevelAccurate)
    request.setAutomaticallyDetectsLanguage_(True)
    data = Foundation.NSData.dataWithBytes_length_(png, len(png))
    handler = Vision.VNImageRequestHandler.alloc().initWithData_options_(data, None)
    succeeded, _ = handler.performRequests_error_([request], None)
    found = []
    for line in (request.results() or ()) if succeeded else ():
        box = line.boundingBox()
        place = (box.origin.x, box.origin.y, box.size.width, box.size.height)
        found += [(str(best.string()), place) for best in line.topCandidates_(1)]
    return found
