# For Windows PowerShell 5.1, which reads this file as ANSI: keep it ASCII.
# With no argument it says what Windows OCR can do. With language tags, it reads the image on stdin once in each.
param([string] $Languages)

$ErrorActionPreference = 'Stop'

# Bytes, because text would be printed in the console's code page.
function Write-Bytes($Stream, [string] $Text) {
  $bytes = [Text.Encoding]::UTF8.GetBytes($Text)
  $Stream.Write($bytes, 0, $bytes.Length)
  $Stream.Flush()
}

function Write-Json($Value) {
  Write-Bytes ([Console]::OpenStandardOutput()) (ConvertTo-Json -InputObject $Value -Depth 8 -Compress)
}

function Wait-Result($Operation, [Type] $Type) {
  $asTask = [System.WindowsRuntimeSystemExtensions].GetMethods() | Where-Object {
    $_.Name -eq 'AsTask' -and $_.GetParameters().Count -eq 1 -and $_.GetParameters()[0].ParameterType.Name -eq 'IAsyncOperation`1'
  }
  $asTask.MakeGenericMethod($Type).Invoke($null, @($Operation)).GetAwaiter().GetResult()
}

try {
  Add-Type -AssemblyName System.Runtime.WindowsRuntime
  $null = [Windows.Media.Ocr.OcrEngine, Windows.Foundation, ContentType = WindowsRuntime]
  $null = [Windows.Graphics.Imaging.BitmapDecoder, Windows.Foundation, ContentType = WindowsRuntime]
  $null = [Windows.Globalization.Language, Windows.Foundation, ContentType = WindowsRuntime]

  if (-not $Languages) {
    $tags = @([Windows.Media.Ocr.OcrEngine]::AvailableRecognizerLanguages | ForEach-Object { $_.LanguageTag })
    Write-Json @{ languages = $tags; maxSide = [Windows.Media.Ocr.OcrEngine]::MaxImageDimension }
    exit 0
  }

  $file = [IO.MemoryStream]::new()
  [Console]::OpenStandardInput().CopyTo($file)
  $file.Position = 0
  $stream = [IO.WindowsRuntimeStreamExtensions]::AsRandomAccessStream($file)
  $decoder = Wait-Result ([Windows.Graphics.Imaging.BitmapDecoder]::CreateAsync($stream)) ([Windows.Graphics.Imaging.BitmapDecoder])
  $bitmap = Wait-Result ($decoder.GetSoftwareBitmapAsync()) ([Windows.Graphics.Imaging.SoftwareBitmap])

  Write-Json @(foreach ($tag in $Languages.Split('+')) {
    $engine = [Windows.Media.Ocr.OcrEngine]::TryCreateFromLanguage([Windows.Globalization.Language]::new($tag))
    if ($null -eq $engine) { throw "no OCR pack for $tag" }
    $result = Wait-Result ($engine.RecognizeAsync($bitmap)) ([Windows.Media.Ocr.OcrResult])
    @{ angle = $result.TextAngle; lines = @(foreach ($line in $result.Lines) {
      @{ words = @(foreach ($word in $line.Words) {
        $box = $word.BoundingRect
        @{ text = $word.Text; box = @{ x = $box.X; y = $box.Y; width = $box.Width; height = $box.Height } }
      }) }
    }) }
  })
} catch {
  Write-Bytes ([Console]::OpenStandardError()) $_.Exception.GetBaseException().Message
  exit 1
}
