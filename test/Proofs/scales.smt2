; RUN: %prove %s
; Coordinates that are scaled as floats (Scales.cpp). A double holds every such float.

(declare-const x (_ BitVec 32)) (declare-const s (_ BitVec 8))
(define-fun coordinate () Float32 ((_ to_fp 8 24) RNE x))
(define-fun power ((exponent (_ BitVec 8))) Float32
  (fp #b0 (bvadd #x7f exponent) (_ bv0 23)))
(define-fun is-shifted ((scaled Float32)) Bool
  (let ((shifted (bvlshr x ((_ zero_extend 24) s))))
    (and (= ((_ fp.to_sbv 32) RTZ scaled) shifted) (= ((_ fp.to_sbv 32) RTN scaled) shifted))))

; The twins allow a coordinate that the conversion rounds.
(define-fun given ((bound (_ BitVec 32))) Bool (and (bvult x bound) (bvule s #x18)))
(define-fun shrunk ((wrong Bool)) Bool
  (=> (given (ite wrong #x02000000 #x01000000))
      (is-shifted (fp.mul RNE coordinate (power (bvneg s))))))
(define-fun zoomed ((wrong Bool)) Bool
  (=> (given (ite wrong #x02000000 #x01000000))
      (is-shifted (fp.div RNE coordinate (power s)))))
