// The parts of the Windows Runtime that the helper uses, with the names and signatures that Microsoft documents.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Windows.Foundation;
using Windows.Globalization;
using Windows.Graphics.Imaging;
using Windows.Storage.Streams;

namespace Windows.Foundation {
  public interface IAsyncAction {}
  public interface IAsyncOperation<T> { T GetResults(); }
  public struct Rect { public double X, Y, Width, Height; }
  class Operation<T> : IAsyncOperation<T> {
    internal Func<T> Work;
    T IAsyncOperation<T>.GetResults() => Work();
  }
}

namespace System {
  public static class WindowsRuntimeSystemExtensions {
    public static Task AsTask(this IAsyncAction source) => Task.CompletedTask;
    public static Task<T> AsTask<T>(this IAsyncOperation<T> source, CancellationToken token) => Task.Run(source.GetResults, token);
    public static Task<T> AsTask<T>(this IAsyncOperation<T> source) => Task.Run(source.GetResults);
  }
}

namespace Windows.Storage.Streams {
  public interface IRandomAccessStream {}
  class RandomAccessStream : IRandomAccessStream { internal Stream Source; }
}

namespace System.IO {
  public static class WindowsRuntimeStreamExtensions {
    public static IRandomAccessStream AsRandomAccessStream(this Stream stream) =>
      stream.CanSeek ? new RandomAccessStream { Source = stream } : throw new NotSupportedException("The stream cannot seek.");
  }
}

namespace Windows.Globalization {
  public sealed class Language {
    public Language(string languageTag) { LanguageTag = languageTag; }
    public string LanguageTag { get; }
  }
}

namespace Windows.Graphics.Imaging {
  public sealed class SoftwareBitmap { public int PixelWidth, PixelHeight; }

  public sealed class BitmapDecoder {
    byte[] header;
    int Number(int at) => header.Skip(at).Take(4).Aggregate(0, (value, next) => value * 256 + next);

    public static IAsyncOperation<BitmapDecoder> CreateAsync(IRandomAccessStream stream) => new Operation<BitmapDecoder> { Work = () => {
      var header = new BinaryReader(((RandomAccessStream)stream).Source).ReadBytes(24);
      if (header.Length < 24 || header[0] != 0x89 || header[1] != 'P') throw new Exception("The component cannot be found.");
      return new BitmapDecoder { header = header };
    } };

    public IAsyncOperation<SoftwareBitmap> GetSoftwareBitmapAsync() =>
      new Operation<SoftwareBitmap> { Work = () => new SoftwareBitmap { PixelWidth = Number(16), PixelHeight = Number(20) } };
  }
}

namespace Windows.Media.Ocr {
  public sealed class OcrWord { public string Text; public Rect BoundingRect; }
  public sealed class OcrLine { public OcrWord[] Words; }
  public sealed class OcrResult { public OcrLine[] Lines = {}; public double? TextAngle; }

  public sealed class OcrEngine {
    // Not in the real class: what each installed language "sees", and an error to raise.
    public static Dictionary<string, OcrResult> Scene = new Dictionary<string, OcrResult>();
    public static string Failure;
    OcrResult result;

    public static uint MaxImageDimension => 2600;
    public static IReadOnlyList<Language> AvailableRecognizerLanguages => Scene.Keys.Select(tag => new Language(tag)).ToList();

    public static OcrEngine TryCreateFromLanguage(Language language) =>
      Scene.ContainsKey(language.LanguageTag) ? new OcrEngine { result = Scene[language.LanguageTag] } : null;

    public IAsyncOperation<OcrResult> RecognizeAsync(SoftwareBitmap bitmap) => new Operation<OcrResult> { Work = () => {
      if (Failure != null) throw new Exception(Failure);
      if (Math.Max(bitmap.PixelWidth, bitmap.PixelHeight) > MaxImageDimension) throw new ArgumentException("Image dimensions are too large!");
      return bitmap.PixelHeight < 40 ? new OcrResult() : result;
    } };
  }
}
